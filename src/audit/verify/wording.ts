import { count } from '../../core/grounding/count.ts';
import type { Failure, Tally } from './verification.ts';

export const HEADLINES: Record<Failure, string> = {
  damaged: 'the record is damaged',
  unfinished: 'the run is unfinished',
  wrong_head: 'this is not the record with that hash',
  wrong_input: 'your file is not the recorded one',
  missing_code: 'code is missing',
  different: 'the result is different',
};

export function describeChecks(checked: Tally): string[] {
  const { model_calls: calls, outside_calls: outside, earlier_runs: earlier } = checked;
  const { tool_calls: tools, answers, functions } = checked;
  const replayed = [
    calls > 0 && count(calls, 'model call'),
    outside > 0 && count(outside, 'outside call'),
    tools > 0 && count(tools, 'tool call'),
    answers > 0 && count(answers, 'answer'),
  ].filter((part) => part !== false);
  return [
    (functions === 0 || checked.inputs + checked.steps > 0) &&
      `Read ${count(checked.inputs, 'input')} and computed ${count(checked.steps, 'step')} again, bit for bit.`,
    functions > 0 &&
      `Made ${count(functions, 'call')} of the workflow's functions again, with the same results.`,
    checked.claims > 0 && `Wrote the same answer again, with its ${count(checked.claims, 'number')}.`,
    earlier > 0 && `Verified ${count(earlier, 'earlier run')} that it cites.`,
    replayed.length > 0 && `Took ${new Intl.ListFormat('en-GB').format(replayed)} from the record.`,
  ].filter((line) => line !== false);
}
