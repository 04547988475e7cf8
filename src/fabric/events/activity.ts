import type { RunEvent } from '../../core/contracts/events.ts';
import type { Purpose } from '../../core/contracts/run.ts';

export const PURPOSES: Record<Purpose, { doing: string; reply: string }> = {
  route: { doing: 'Delegating', reply: 'delegation' },
  plan: { doing: 'Planning', reply: 'plan' },
  repair: { doing: 'Repairing a step', reply: 'repair' },
  prompt: { doing: 'Prompting', reply: 'reply' },
  answer: { doing: 'Writing the answer', reply: 'answer' },
};

/** What a run is doing now, if the event starts something. */
export function describeActivity(event: RunEvent): string | undefined {
  switch (event.type) {
    case 'input_started':
      return `Reading ${event.file ?? event.name}`;
    case 'agent_started':
      return `Asking ${event.agent}`;
    case 'model_called':
      return `${PURPOSES[event.purpose].doing} with ${event.model}`;
    case 'gate_decided':
      return event.action === 'retry' ? `Retrying ${event.model} (${event.reason})` : undefined;
    case 'tool_called':
      return `Calling ${event.tool}`;
    case 'step_started':
      return `Running ${event.component} (${event.path})`;
    default:
      return undefined;
  }
}
