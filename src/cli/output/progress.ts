import type { Ora } from 'ora';
import type { RunEvent } from '../../core/contracts/events.ts';
import type { Purpose } from '../../core/contracts/run.ts';
import { describeDetail } from '../../core/errors/fabric-error.ts';
import { count } from '../../core/grounding/count.ts';
import { printError } from './streams.ts';
import { printable, styleOf } from './style.ts';

const MAX_REASONS = 3;

const PURPOSES: Record<Purpose, { doing: string; reply: string }> = {
  route: { doing: 'Delegating', reply: 'delegation' },
  plan: { doing: 'Planning', reply: 'plan' },
  repair: { doing: 'Repairing a step', reply: 'repair' },
  prompt: { doing: 'Prompting', reply: 'reply' },
  answer: { doing: 'Writing the answer', reply: 'answer' },
};

export interface Progress {
  show: (event: RunEvent) => void;
  say: (activity: string) => void;
  stop: () => void;
}

/** A spinner on a terminal. Elsewhere only refused replies and a resumption are printed. */
export async function startProgress(): Promise<Progress> {
  const spinner = await startSpinner();
  const { dim } = styleOf(process.stderr);
  const say = (activity: string): void => {
    if (!spinner) return;
    spinner.text = printable(activity);
    // A computation blocks the timer that would draw it.
    spinner.render();
  };
  const show = (event: RunEvent): void => {
    if (event.type === 'reply_rejected') {
      spinner?.clear();
      printError(dim(printable(describeRefusal(event))));
    }
    if (event.type === 'run_resumed') {
      spinner?.clear();
      printError(dim(describeResumption(event)));
    }
    const activity = describeActivity(event);
    if (activity) say(activity);
  };
  return { show, say, stop: () => void spinner?.stop() };
}

async function startSpinner(): Promise<Ora | undefined> {
  const { isTTY, columns } = process.stderr;
  if (!isTTY || !columns || process.env.TERM === 'dumb') return undefined;
  const { default: ora } = await import('ora');
  const color = process.env.NO_COLOR ? false : 'cyan';
  // Ctrl-C must stay a signal, and a killed process can't show the cursor again.
  return ora({ text: 'Starting', color, isEnabled: true, discardStdin: false, hideCursor: false }).start();
}

function describeActivity(event: RunEvent): string | undefined {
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

function describeResumption(event: Extract<RunEvent, { type: 'run_resumed' }>): string {
  const calls =
    event.recorded_calls > 0 ? `, with ${count(event.recorded_calls, 'model call')} on record` : '';
  const torn = event.torn ? ' Its last line was cut off in writing, so that work is done again.' : '';
  return `Resuming ${event.run_id}${calls}.${torn}`;
}

function describeRefusal({ purpose, problems }: Extract<RunEvent, { type: 'reply_rejected' }>): string {
  const unlisted = problems.length - MAX_REASONS;
  return [
    `Refused the model's ${PURPOSES[purpose].reply}:`,
    ...problems
      .slice(0, MAX_REASONS)
      .map((problem) => `- ${describeDetail({ ...problem, hint: undefined })}`),
    ...(unlisted > 0 ? [`- and ${count(unlisted, 'more problem')}`] : []),
  ].join('\n');
}
