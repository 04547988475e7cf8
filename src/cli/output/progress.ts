import type { Ora } from 'ora';
import type { RunEvent } from '../../core/contracts/events.ts';
import { describeDetail } from '../../core/errors/fabric-error.ts';
import { count } from '../../core/grounding/count.ts';
import { describeActivity, PURPOSES } from '../../fabric/events/activity.ts';
import { printError } from './streams.ts';
import { printable, styleOf } from './style.ts';

const MAX_REASONS = 3;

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
