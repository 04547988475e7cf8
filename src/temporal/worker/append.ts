import { closeSync, fdatasyncSync, fstatSync, openSync, readSync, writeSync } from 'node:fs';
import type { BlobStore } from '../../adapters/store/blobs.ts';
import { writing } from '../../adapters/store/files.ts';
import { chainHash, formatLine, type Entry } from '../../adapters/store/journal-format.ts';
import { entryText } from '../../adapters/store/journal-writer.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import type { Position } from '../protocol.ts';

/**
 * The lines follow from `after` and `entries` alone, and are written at that very place. So a repeat,
 * even by a worker that was thought dead, writes the same bytes over themselves, and needs no lock.
 */
export function appendAt(
  file: string,
  blobs: BlobStore,
  after: Position,
  entries: readonly Entry[],
): Position {
  let { head } = after;
  const lines = entries.map((entry) => {
    const text = entryText(entry, blobs);
    head = chainHash(head, text);
    return formatLine(head, text);
  });
  const bytes = Buffer.from(lines.join(''));
  writing(file, () => {
    const descriptor = openSync(file, 'r+');
    try {
      if (!agrees(descriptor, after.size, bytes)) {
        throw FabricError.of('journal', {
          type: 'run_locked',
          msg: 'Another process has taken over this run.',
          file,
        });
      }
      for (let done = 0; done < bytes.length;)
        done += writeSync(descriptor, bytes, done, bytes.length - done, after.size + done);
      fdatasyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  });
  return { head, size: after.size + bytes.length };
}

/** Whether the file reaches `offset`, and whatever it has from there is the start of `bytes`. */
function agrees(descriptor: number, offset: number, bytes: Buffer): boolean {
  if (fstatSync(descriptor).size < offset) return false;
  const found = Buffer.alloc(bytes.length);
  const length = readSync(descriptor, found, 0, found.length, offset);
  return found.subarray(0, length).equals(bytes.subarray(0, length));
}
