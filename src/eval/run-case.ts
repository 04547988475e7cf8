import type { Model } from '../core/contracts/model.ts';
import type { RunEvent } from '../core/contracts/events.ts';
import type { RunResult, RunStatus } from '../core/contracts/run.ts';
import type { ErrorReport } from '../core/errors/fabric-error.ts';
import { own } from '../core/values/json.ts';
import { fabricOf } from '../fabric/fabric.ts';
import type { Workspace } from '../fabric/workspace.ts';
import { judge } from './judge.ts';
import type { Case } from './suite.ts';
import { tallyRun, type Tally } from './tally.ts';

/** Failures that tell of the endpoint or its settings. Others, such as too short a context, tell of the model. */
const ENDPOINT_FAULTS = new Set(['connection_error', 'timeout', 'http_error', 'bad_response', 'bad_api_key']);

export interface Attempt {
  run_id: string;
  status: RunStatus;
  right: boolean;
  reasons: string[];
  answer: string;
}

export interface Trial {
  attempt: Attempt;
  tally: Tally;
  /** The aliases that were called. */
  models: string[];
  /** Set when the run says nothing of how well the question is answered. */
  obstacle: ErrorReport | undefined;
}

export async function runCase(workspace: Workspace, item: Case, signal?: AbortSignal): Promise<Trial> {
  const events: RunEvent[] = [];
  const failures = new Map<string, ErrorReport>();
  const result = await fabricOf(workspace).ask(item.question, {
    inputs: item.inputs,
    asOf: item.asOf,
    model: workspace.model && watched(workspace.model, failures),
    signal,
    onEvent: (event) => events.push(event),
  });
  const reasons = [...judge(item.expect, result), ...fallbacksIn(result, workspace)];
  const right = reasons.length === 0;
  const neverStarted = result.agents.length === 0;
  return {
    attempt: { run_id: result.run_id, status: result.status, right, reasons, answer: result.answer.text },
    tally: tallyRun(result, events, right),
    models: events.flatMap((event) => (event.type === 'model_called' ? [event.model] : [])),
    obstacle: neverStarted
      ? result.errors[0]
      : [...result.errors, ...failures.values()].find(isEndpointFault),
  };
}

/** Keeps each alias's failure until it next replies, since a fallback hides failures from the result. */
function watched(model: Model, failures: Map<string, ErrorReport>): Model {
  return {
    async complete(request, options) {
      const outcome = await model.complete(request, options);
      if ('error' in outcome) failures.set(request.model, outcome.error);
      else failures.delete(request.model);
      return outcome;
    },
  };
}

function isEndpointFault({ category, details }: ErrorReport): boolean {
  return category === 'dependency' && details.some(({ type }) => ENDPOINT_FAULTS.has(type));
}

/** A model earns no credit for a plan that its fallback wrote. */
function fallbacksIn({ agents }: RunResult, { model, specs }: Workspace): string[] {
  if (!model) return [];
  return agents.flatMap(({ agent, backend }) => {
    const declared = own(specs.spec.agents, agent);
    const fellBack = declared?.kind === 'planner' && declared.backend === 'fabric' && backend !== 'fabric';
    return fellBack ? [`The model gave "${agent}" no plan, so its fallback was used.`] : [];
  });
}
