import type { Tool } from '../../../core/contracts/model-task.ts';
import type { PlanNode } from '../../../core/contracts/plan-tree.ts';
import { own, type JsonObject } from '../../../core/values/json.ts';
import type { State, Workflow } from '../schema.ts';
import { artifactsOf, eventsOf } from './rules.ts';

export const TRANSITION = 'workflow__transition';
export const SET_ARTIFACT = 'workflow__set_artifact';

/** What the model in a state steers the workflow with. The schemas send an undeclared name back to it. */
export function workflowTools(workflow: Workflow, state: State): Tool<PlanNode>[] {
  return [...transitionTool(workflow, state), ...artifactTool(workflow, state)];
}

function transitionTool({ states }: Workflow, state: State): Tool<PlanNode>[] {
  const events = Object.entries(eventsOf(state));
  if (events.length === 0 || state.orchestration === 'external') return [];
  const lines = events.map(([event, target]) => line(`${event} → ${target}`, own(states, target)!));
  const description = [
    'Ends your work in this state of the workflow, and starts the next. Call it last, and once.',
    'To hear from the user first, reply without calling it. The events:',
    ...lines,
  ];
  return [
    noting(TRANSITION, description, ['event'], {
      event: { type: 'string', enum: events.map(([event]) => event) },
      context: { type: 'string', description: 'A summary of what the next state needs to know.' },
    }),
  ];
}

function artifactTool(workflow: Workflow, state: State): Tool<PlanNode>[] {
  const artifacts = [...artifactsOf(workflow, state)];
  if (artifacts.length === 0) return [];
  const lines = artifacts.map(([name, artifact]) =>
    line(`${name} (${artifact.type}${artifact.mode === 'append' ? ', appended to' : ''})`, artifact),
  );
  return [
    noting(SET_ARTIFACT, ['Keeps a value for later states. The artifacts:', ...lines], ['name', 'value'], {
      name: { type: 'string', enum: artifacts.map(([name]) => name) },
      value: { description: 'Text, or any JSON value.' },
    }),
  ];
}

function line(label: string, { description }: { description?: string | undefined }): string {
  return `- ${label}${description ? `: ${description}` : ''}`;
}

/** A tool that only notes its arguments. They take effect when the turn ends. */
function noting(name: string, lines: string[], required: string[], properties: JsonObject): Tool<PlanNode> {
  return {
    name,
    description: lines.join('\n'),
    parameters: { type: 'object', properties, required },
    node: { kind: 'value', id: name, value: { fill: '{{input.result}}' } },
  };
}
