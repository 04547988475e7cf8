import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { errorCode } from '../../adapters/store/files.ts';
import type { StoredInput } from '../../core/contracts/run.ts';
import { FabricError, messageOf } from '../../core/errors/fabric-error.ts';
import { suggest } from '../../core/errors/suggest.ts';
import type { RunRecord } from '../record/open.ts';
import { finding } from './finding.ts';
import type { VerifyOptions } from './verification.ts';

const HEAD = /^[0-9a-f]{12,64}$/;

/** Holds a record to what the auditor has from elsewhere. A pin that cannot be checked is a usage error. */
export async function checkPins(
  record: RunRecord,
  { head, inputs = {} }: VerifyOptions,
  cwd: string,
): Promise<void> {
  if (head !== undefined) checkHead(record, head.trim().toLowerCase());
  for (const [name, path] of inputs instanceof Map ? inputs : Object.entries(inputs)) {
    const recorded = inputNamed(record, name);
    const hash = await hashFile(path, cwd);
    if (hash === recorded.hash) continue;
    throw finding(
      'wrong_input',
      ['request', 'inputs', name],
      `${path} is not the file that the run read as ${recorded.file ?? recorded.name}.`,
      `Its SHA-256 is ${hash}, and the recorded one is ${recorded.hash}.`,
    );
  }
}

function checkHead({ journal }: RunRecord, head: string): void {
  if (!HEAD.test(head)) {
    const hint = "Give 12 to 64 characters of the run's hash.";
    throw FabricError.of('usage', {
      type: 'value_error',
      msg: `${JSON.stringify(head)} is not a hash.`,
      hint,
    });
  }
  if (journal.head.startsWith(head)) return;
  const msg = `The record's hash is ${journal.head}, not ${head}.`;
  throw finding('wrong_head', [], msg, 'It is another run, or it was changed after the hash was taken.');
}

/** `name` is an input's name, its file's name, or `data` for the first table. */
export function inputNamed({ journal }: RunRecord, name: string): StoredInput {
  const { inputs } = journal.start.request;
  const isTable = (input: StoredInput): boolean => {
    const entry = journal.effects.get(`:load(${input.name})`);
    return entry?.kind === 'load' && 'value' in entry.outcome && !!entry.outcome.value.handle.profile.columns;
  };
  const found =
    inputs.find((input) => input.name === name) ??
    inputs.find((input) => input.file === name) ??
    (name === 'data' ? (inputs.find(isTable) ?? (inputs.length === 1 ? inputs[0] : undefined)) : undefined);
  if (found) return found;
  const hint = suggest(
    name,
    inputs.map((input) => input.name),
  );
  throw FabricError.of('usage', { type: 'unknown_input', msg: `The run has no input "${name}".`, hint });
}

async function hashFile(path: string, cwd: string): Promise<string> {
  const digest = createHash('sha256');
  try {
    for await (const chunk of createReadStream(resolve(cwd, path))) digest.update(chunk as Buffer);
  } catch (error) {
    const shown = JSON.stringify(path);
    throw FabricError.of(
      'usage',
      errorCode(error) === 'ENOENT'
        ? { type: 'file_not_found', msg: `There is no file ${shown}.` }
        : { type: 'file_unreadable', msg: `${shown} cannot be read: ${messageOf(error)}.` },
    );
  }
  return digest.digest('hex');
}
