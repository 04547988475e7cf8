import { readFileSync, statSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { damaged } from '../blobs.ts';
import { FabricError } from '../../../core/errors/fabric-error.ts';
import { MAX_UNPACKED_BYTES, startsAsBundle } from './format.ts';

/** A zip's files by name, in memory. */
export function unpack(file: string): Map<string, Uint8Array> {
  if (statSync(file).size > MAX_UNPACKED_BYTES) throw tooLarge(file);
  const zip = readFileSync(file);
  try {
    checkDirectory(zip, file);
    return new Map(Object.entries(unzipSync(zip)));
  } catch (error) {
    if (FabricError.is(error)) throw error;
    if (startsAsBundle(zip))
      throw damaged('The bundle is cut short or damaged.', { file }, 'Get another copy.');
    throw damaged('The file is not a bundle, or is damaged.', { file }, 'Make one with `heddle export`.');
  }
}

/** Unpacks nothing, so that a refusal costs no memory. No file is later given more than it declares. */
function checkDirectory(zip: Uint8Array, file: string): void {
  const names = new Set<string>();
  let packed = 0;
  let total = 0;
  unzipSync(zip, {
    filter({ name, size, originalSize }) {
      if (names.has(name)) throw damaged(`The bundle holds ${JSON.stringify(name)} twice.`, { file });
      names.add(name);
      packed += size;
      // Entries that share their bytes could make a small file take hours to unpack.
      if (packed > zip.length) throw damaged("The bundle's files overlap.", { file });
      total += Math.max(size, originalSize);
      if (total > MAX_UNPACKED_BYTES) throw tooLarge(file);
      return false;
    },
  });
}

function tooLarge(file: string): FabricError {
  const msg = `The bundle unpacks to more than the ${MAX_UNPACKED_BYTES} bytes that a bundle can hold.`;
  const hint = 'Check that `heddle export` made it.';
  return FabricError.of('usage', { type: 'limit_exceeded', msg, hint, file });
}
