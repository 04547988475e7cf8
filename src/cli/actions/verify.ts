import type { RunRecord } from '../../audit/record/open.ts';
import { failedWith } from '../../audit/verify/finding.ts';
import type { Verification } from '../../audit/verify/verification.ts';
import { verifyRecord } from '../../audit/verify/verify.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { assignments } from '../arguments/assignments.ts';
import { usageError } from '../arguments/usage-error.ts';
import { EXIT_STATUS } from '../exit-status.ts';
import type { VerifyFlags } from '../flags.ts';
import { printJson } from '../output/streams.ts';
import { printVerification } from '../output/verification.ts';
import { recordNamed } from '../record.ts';
import { openAndWarn } from '../workspace.ts';

export async function verify(ref: string, flags: VerifyFlags): Promise<number> {
  const options = { program: flags.workflow, head: flags.head, inputs: new Map<string, string>() };
  let record: RunRecord | undefined;
  let verification: Verification;
  try {
    record = recordNamed(ref);
    options.inputs = pinnedFiles(flags.input ?? [], record);
    verification = await verifyRecord(record, await openAndWarn(flags), options);
  } catch (error) {
    if (!FabricError.is(error) || error.category !== 'journal') throw error;
    verification = failedWith(error, record);
  }
  if (flags.json) printJson(verification);
  else printVerification(verification, record, options);
  return verification.ok ? EXIT_STATUS.ok : EXIT_STATUS.failed;
}

/** A file needs no name if the run has only one input. */
function pinnedFiles(given: readonly string[], { journal }: RunRecord): Map<string, string> {
  const names = journal.start.request.inputs.map(({ name }) => name);
  const named = given.map((text) => {
    if (text.includes('=')) return text;
    if (names.length === 1) return `${names[0]}=${text}`;
    if (names.length === 0) throw usageError('unknown_input', 'The run has no inputs.', 'Leave out --input.');
    const msg = `The run has several inputs: ${names.join(', ')}.`;
    throw usageError('bad_flag', msg, `Say which one it is, as in --input ${names[0]}=${text}`);
  });
  return assignments('--input', named, 'data=sales.csv');
}
