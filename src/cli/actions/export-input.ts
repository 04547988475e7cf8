import { existsSync } from 'node:fs';
import { writeAtomically } from '../../adapters/store/files.ts';
import { inputNamed } from '../../audit/verify/pins.ts';
import { messageOf } from '../../core/errors/fabric-error.ts';
import { usageError } from '../arguments/usage-error.ts';
import { EXIT_STATUS } from '../exit-status.ts';
import type { ExportFlags } from '../flags.ts';
import { print, printJson } from '../output/streams.ts';
import { printable } from '../output/style.ts';
import { recordNamed } from '../record.ts';

/** Writes one input as the run was given it. A record may be a stranger's, so it never names the file. */
export function exportInput(ref: string, name: string, { out, json }: ExportFlags): number {
  const record = recordNamed(ref);
  const input = inputNamed(record, name);
  const label = input.file ?? input.name;
  if (!out) throw usageError('bad_usage', `Say where to write ${label}.`, 'Add --out FILE.');
  if (existsSync(out)) throw usageError('file_exists', `${out} exists already.`, 'Choose another name.');
  const bytes = record.blobs.get(input.hash);
  try {
    writeAtomically(out, [bytes]);
  } catch (error) {
    throw usageError(
      'cannot_write',
      `${out} cannot be written: ${messageOf((error as Error).cause ?? error)}.`,
    );
  }
  if (json)
    printJson({ run_id: record.id, input: input.name, file: out, bytes: bytes.length, hash: input.hash });
  else print(printable(`Wrote ${out}: the run's ${label}, byte for byte.`));
  return EXIT_STATUS.ok;
}
