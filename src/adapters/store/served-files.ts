import { readFileSync } from 'node:fs';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { isObject } from '../../core/values/json.ts';
import { damaged } from './blobs.ts';
import { errorCode, writeAtomically } from './files.ts';

/** The version of every file that a server keeps beside the record. */
export const SERVED_FORMAT = 1;

export function writeServed(file: string, value: object): void {
  writeAtomically(file, [Buffer.from(JSON.stringify({ format: SERVED_FORMAT, ...value }))]);
}

/** Undefined if there is no such file. */
export function readServed<Value>(file: string): Value | undefined {
  try {
    return parseServed(readFileSync(file, 'utf8'), file) as Value;
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export function parseServed(text: string, file: string): object {
  let stored: unknown;
  try {
    stored = JSON.parse(text);
  } catch {
    // Reported below, like any other text that is not an object.
  }
  if (!isObject(stored)) throw damaged('This file cannot be read.', { file });
  const { format, ...value } = stored;
  if (format === SERVED_FORMAT) return value;
  const msg = `The file is stored in format ${JSON.stringify(format)}, which this version cannot read.`;
  throw FabricError.of('journal', { type: 'unknown_format', msg, hint: 'Upgrade Heddle.', file });
}
