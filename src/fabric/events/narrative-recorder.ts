import type { EventOf, RunEvent } from '../../core/contracts/events.ts';
import { count } from '../../core/grounding/count.ts';

export interface NarrativeRecorder {
  (event: RunEvent): void;
  /** What has happened, one line each, run after run. */
  lines(): string[];
}

const DECISIONS = { retry: 'tried again with', fallback: 'moved on from', fail: 'gave up on' };

/** Follows one run at a time. A resumed run tells its story from the start, in place of the earlier one. */
export function narrativeRecorder(): NarrativeRecorder {
  const stories = new Map<string, string[]>();
  let story: string[] = [];
  const record = (event: RunEvent): void => {
    if (event.type === 'run_started') stories.set(event.run_id, (story = []));
    const line = narrate(event);
    if (line) story.push('path' in event && event.path ? `${event.path}: ${line}` : line);
  };
  return Object.assign(record, { lines: () => [...stories.values()].flat() });
}

function narrate(event: RunEvent): string | undefined {
  switch (event.type) {
    case 'run_started':
      return `Run ${event.run_id} started.`;
    case 'run_resumed':
      return `It was resumed, with ${count(event.recorded_calls, 'model call')} on record.`;
    case 'input_started':
      return `Read ${event.file ?? 'a value'} as "${event.name}".`;
    case 'agent_started':
      return `the agent ${event.agent} started.`;
    case 'agent_finished':
      return `the agent ${event.agent} ended as ${event.status}.`;
    case 'model_finished':
      return narrateCall(event);
    case 'gate_decided':
      return `the gate ${DECISIONS[event.action]} "${event.model}" (${event.reason}).`;
    case 'reply_rejected':
      return `the reply was refused. ${event.problems.map(({ msg }) => msg).join(' ')}`;
    case 'plan_accepted':
      return `planned ${event.plan.steps.map(({ id, component }) => `${id} (${component})`).join(', ')}.`;
    case 'step_finished':
      return `the ${event.component} step ended as ${event.status}.`;
    case 'tool_called':
      return `the model called ${event.tool}.`;
    case 'injected':
      return `round ${event.round} was given the ${event.flavour} "${event.id}" (${event.slot}, ${event.trigger}).`;
    case 'paused':
      return `Waiting for a person: ${event.pending.map(({ text }) => text).join(' ')}`;
    case 'run_finished':
      return `The run ended as ${event.status}, after ${count(event.usage.llm_calls, 'model call')}.`;
    default:
      return undefined;
  }
}

function narrateCall({ model, usage, error }: EventOf<'model_finished'>): string {
  if (error) return `"${model}" failed (${error}).`;
  return `"${model}" read ${count(usage.input_tokens, 'token')} and wrote ${usage.output_tokens}.`;
}
