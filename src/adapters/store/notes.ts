import { readFileSync } from 'node:fs';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { isObject } from '../../core/values/json.ts';
import { damaged } from './blobs.ts';
import { errorCode, writeAtomically } from './files.ts';

/** The version of every note: a small JSON file that is kept beside the records, and is no part of one. */
export const NOTE_FORMAT = 1;

export function writeNote(file: string, value: object): void {
  writeAtomically(file, [Buffer.from(JSON.stringify({ format: NOTE_FORMAT, ...value }))]);
}

/** Undefined if there is no such file. */
export function readNote<Value>(file: string): Value | undefined {
  try {
    return parseNote(readFileSync(file, 'utf8'), file) as Value;
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export function parseNote(text: string, file: string): object {
  let stored: unknown;
  try {
    stored = JSON.parse(text);
  } catch {
    // Reported below, like any other text that is not an object.
  }
  if (!isObject(stored)) throw damaged('This file cannot be read.', { file });
  const { format, ...value } = stored;
  if (format === NOTE_FORMAT) return value;
  const msg = `The file is stored in format ${JSON.stringify(format)}, which this version cannot read.`;
  throw FabricError.of('journal', { type: 'unknown_format', msg, hint: 'Upgrade Heddle.', file });
}
