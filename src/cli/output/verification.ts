import type { RunRecord } from '../../audit/record/open.ts';
import type { Failure, Tally, Verification } from '../../audit/verify/verification.ts';
import { describeDetail } from '../../core/errors/fabric-error.ts';
import { count } from '../../core/grounding/count.ts';
import { renderMarkdown } from './markdown.ts';
import { withShortPath } from './problems.ts';
import { describeRun } from './result.ts';
import { print } from './streams.ts';
import { printable, styleOf } from './style.ts';
import { wrapAfter } from './wrap.ts';

const HEADLINES: Record<Failure, string> = {
  damaged: 'the record is damaged',
  unfinished: 'the run is unfinished',
  wrong_head: 'this is not the record with that hash',
  wrong_input: 'your file is not the recorded one',
  missing_code: 'code is missing',
  different: 'the result is different',
};

interface Pins {
  head: string | undefined;
  inputs: ReadonlyMap<string, string>;
}

/** The answer is shown only once it has verified, so that the auditor sees what did. */
export function printVerification(
  verification: Verification,
  record: RunRecord | undefined,
  pins: Pins,
): void {
  const style = styleOf(process.stdout);
  const item = (lead: string, text: string): void => print(wrapAfter(lead, printable(text), style.width));
  const { status, problem, checked, notes } = verification;
  if (status !== 'verified') {
    print(`${style.red('Not verified:')} ${HEADLINES[status]}.`);
    if (problem) item('', describeDetail(withShortPath(problem)));
    return;
  }
  const { id, journal, outcome } = record!;
  const { text } = outcome!.answer;
  if (text) print(`${renderMarkdown(text, style)}\n`);
  print(style.bold(notes.length > 0 ? `Verified, with ${count(notes.length, 'note')}` : 'Verified'));
  if (outcome!.status !== 'ok')
    item('- ', `The run itself ended as "${outcome!.status}", and does so again.`);
  for (const line of describeChecks(checked!, pins)) item('- ', line);
  for (const note of notes) item(`${style.yellow('Note:')} `, note);
  print(`\n${style.dim(describeRun({ ...outcome!, run_id: id, head: journal.head }))}`);
}

function describeChecks(checked: Tally, { head, inputs }: Pins): string[] {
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
    ...[...inputs.values()].map((file) => `${file} is the file that the run read.`),
    head === undefined
      ? 'Without --head, this shows a consistent record, not that it is the one you were told of.'
      : 'The record has the hash that you gave.',
  ].filter((line) => line !== false);
}
