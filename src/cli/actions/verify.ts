import type { RunRecord } from '../../audit/record/open.ts';
import { failedWith } from '../../audit/verify/finding.ts';
import type { Verification } from '../../audit/verify/verification.ts';
import { verifyRecord } from '../../audit/verify/verify.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { assignments } from '../arguments/assignments.ts';
import { EXIT_STATUS } from '../exit-status.ts';
import type { VerifyFlags } from '../flags.ts';
import { printJson } from '../output/streams.ts';
import { printVerification } from '../output/verification.ts';
import { recordNamed } from '../record.ts';
import { openAndWarn } from '../workspace.ts';

export async function verify(ref: string, flags: VerifyFlags): Promise<number> {
  const options = {
    program: flags.workflow,
    head: flags.head,
    inputs: assignments('--input', flags.input, 'data=sales.csv'),
  };
  let record: RunRecord | undefined;
  let verification: Verification;
  try {
    record = recordNamed(ref);
    verification = await verifyRecord(record, await openAndWarn(flags), options);
  } catch (error) {
    if (!FabricError.is(error) || error.category !== 'journal') throw error;
    verification = failedWith(error, record);
  }
  if (flags.json) printJson(verification);
  else printVerification(verification, record, options);
  return verification.ok ? EXIT_STATUS.ok : EXIT_STATUS.failed;
}
