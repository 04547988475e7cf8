import { randomUUID } from 'node:crypto';
import {
  closeSync,
  fsyncSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  unlinkSync,
  writeSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { FabricError, messageOf } from '../../core/errors/fabric-error.ts';

/** A blob or a cache entry, or the draft of one. Any other file is not Heddle's to remove. */
export const STORED_NAME = /^([0-9a-f]{64})(\.[0-9a-f]+\.tmp)?$/;

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Twelve random hex digits. A UUID's come from a pool, so they cost less than `randomBytes`. */
export function randomSuffix(): string {
  return randomUUID().slice(-12);
}

/** Empty for a folder that does not exist. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return [];
    throw error;
  }
}

/** It need not exist. Unlike `rmSync`, this takes one system call. */
export function removeFile(file: string): void {
  try {
    unlinkSync(file);
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
  }
}

/** Does `work` on `file`, and words a failure for the user. */
export function writing<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw writeFailure(file, error);
  }
}

export function writeFailure(file: string, error: unknown): FabricError {
  if (FabricError.is(error)) return error;
  const isFull = ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(errorCode(error) ?? '');
  const detail = isFull
    ? {
        type: 'disk_full',
        msg: 'The disk is full.',
        hint: 'Free some space. What was recorded so far is kept.',
      }
    : {
        type: 'cannot_write',
        msg: `The record cannot be written: ${messageOf(error)}.`,
        hint: 'Set HEDDLE_HOME to a folder that you can write to.',
      };
  return new FabricError('journal', detail.msg, [{ loc: [], file, ...detail }], { cause: error });
}

/** One `write` may take only part of the bytes. */
function writeAll(descriptor: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length;) done += writeSync(descriptor, bytes, done);
}

/** Adds to a file of `size` bytes, or leaves it as it was: half a line would spoil those after it. */
export function appendWhole(descriptor: number, size: number, bytes: Uint8Array): void {
  try {
    writeAll(descriptor, bytes);
  } catch (error) {
    ftruncateSync(descriptor, size);
    throw error;
  }
}

/** Other processes see the whole file or none of it. */
export function writeAtomically(file: string, chunks: Iterable<Uint8Array>, { durable = true } = {}): void {
  const draft = `${file}.${randomSuffix()}.tmp`;
  writing(file, () => {
    mkdirSync(dirname(file), { recursive: true });
    const descriptor = openSync(draft, 'wx');
    try {
      try {
        for (const chunk of chunks) writeAll(descriptor, chunk);
        if (durable) fsyncSync(descriptor);
      } finally {
        closeSync(descriptor);
      }
      renameSync(draft, file);
    } catch (error) {
      removeFile(draft);
      throw error;
    }
    if (durable) syncFolder(dirname(file));
  });
}

/** A file's new name is on disk only once its folder is. */
function syncFolder(folder: string): void {
  try {
    const descriptor = openSync(folder, 'r');
    try {
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    // Windows and some network file systems cannot sync a folder.
    if (!['EPERM', 'EISDIR', 'EINVAL', 'ENOTSUP'].includes(errorCode(error) ?? '')) throw error;
  }
}
