import type { RunRecord } from '../../audit/record/open.ts';
import { inputNamed } from '../../audit/verify/pins.ts';
import type { Verification } from '../../audit/verify/verification.ts';
import { describeChecks, HEADLINES } from '../../audit/verify/wording.ts';
import { describeDetail } from '../../core/errors/fabric-error.ts';
import { count } from '../../core/grounding/count.ts';
import { renderMarkdown } from './markdown.ts';
import { withShortPath } from './problems.ts';
import { describeRun, renderMethod, renderWarnings } from './result.ts';
import { print } from './streams.ts';
import { printable, styleOf } from './style.ts';
import { wrapAfter } from './wrap.ts';

interface Pins {
  head: string | undefined;
  inputs: ReadonlyMap<string, string>;
}

const COMPARE_INPUTS = `
To get the recorded file:  heddle export RUN --input NAME --out FILE
To see what yours changes: heddle save RUN PLAN, heddle run PLAN FILE, then heddle diff RUN last`;

/** The answer is shown only once it has verified, and with its caveats, so that the auditor sees what did. */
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
    if (status === 'wrong_input') print(COMPARE_INPUTS);
    return;
  }
  const { id, journal, outcome } = record!;
  const { answer, warnings, method } = outcome!;
  if (answer.text) print(`${renderMarkdown(answer.text, style)}\n`);
  if (warnings.length > 0) print(`${renderWarnings(warnings, style)}\n`);
  if (method.length > 0) print(`${renderMethod(method, style)}\n`);
  print(style.bold(notes.length > 0 ? `Verified, with ${count(notes.length, 'note')}` : 'Verified'));
  if (outcome!.status !== 'ok')
    item('- ', `The run itself ended as "${outcome!.status}", and does so again.`);
  for (const line of [...describeChecks(checked!), ...describePins(pins, record!)]) item('- ', line);
  for (const note of notes) item(`${style.yellow('Note:')} `, note);
  print(`\n${style.dim(describeRun({ ...outcome!, run_id: id, head: journal.head }))}`);
}

function describePins({ head, inputs }: Pins, record: RunRecord): string[] {
  const pinned = new Set([...inputs.keys()].map((name) => inputNamed(record, name).hash));
  const unchecked = record.journal.start.request.inputs.filter(({ file, hash }) => file && !pinned.has(hash));
  return [
    ...[...inputs.values()].map((file) => `${file} is the file that the run read.`),
    ...unchecked.map(({ file }) => `Without --input, the record's own copy of ${file} is taken on trust.`),
    head === undefined
      ? 'Without --head, this shows a consistent record, not that it is the one you were told of.'
      : 'The record has the hash that you gave.',
  ];
}
