import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isFile } from '../../adapters/specs/folders.ts';
import { reportOf } from '../../audit/report/document.ts';
import { FabricError, messageOf } from '../../core/errors/fabric-error.ts';
import { EXIT_STATUS } from '../exit-status.ts';
import type { GlobalFlags } from '../flags.ts';
import { refuseToOverwrite } from '../delivery/destinations.ts';
import { printWarning } from '../output/problems.ts';
import { print, printJson } from '../output/streams.ts';
import { printable } from '../output/style.ts';
import { recordNamed } from '../record.ts';

export async function report(ref: string, flags: GlobalFlags & { out?: string }): Promise<number> {
  const run = recordNamed(ref);
  const out = flags.out ?? `${run.id}.html`;
  const file = resolve(out);
  if (file === resolve(ref)) throw cannotWrite(out, 'it is the bundle itself');
  refuseToOverwrite(out, [ref], run.journal.start.request.inputs);
  if (holdsOtherWork(file)) throw cannotWrite(out, 'it exists already, and is not a web page');
  const page = await reportOf(run);
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, page);
  } catch (error) {
    throw cannotWrite(out, messageOf(error));
  }
  if (!run.outcome) printWarning('The run did not finish, so the report has no answer.');
  if (flags.json) printJson({ run_id: run.id, file, bytes: Buffer.byteLength(page) });
  else print(printable(`Wrote ${out}. It shows each step's result, and every prompt and reply.`));
  return EXIT_STATUS.ok;
}

/** An input that was edited or renamed since the run is still the user's data. */
function holdsOtherWork(file: string): boolean {
  if (!isFile(file) || /\.html?$/i.test(file)) return false;
  return !/^(?:<!doctype html|$)/i.test(readFileSync(file).toString('latin1', 0, 64));
}

function cannotWrite(out: string, reason: string): FabricError {
  return FabricError.of('usage', {
    type: 'cannot_write',
    msg: `The report cannot be written to ${out}: ${reason}.`,
    hint: 'Name another file.',
  });
}
