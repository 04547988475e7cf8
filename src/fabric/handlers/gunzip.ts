import type * as Zlib from 'node:zlib';
import { errorCode } from '../../adapters/store/files.ts';
import { FabricError, messageOf } from '../../core/errors/fabric-error.ts';

/** Deflate cannot pack tighter, so a trailer that claims more is damaged. */
const MAX_RATIO = 1032;
const TRAILER_BYTES = 4;
const CHUNK_BYTES = 1 << 20;

export function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/** The trailer's size gives a quick refusal. It is too low for a file in parts or of over 4 GiB. */
export async function gunzip(bytes: Uint8Array, file: string, limit: number): Promise<Uint8Array> {
  const tooLarge = (msg: string): FabricError =>
    FabricError.of('usage', {
      type: 'limit_exceeded',
      msg,
      hint: 'Raise limits.input_bytes in fabric.md.',
      file,
    });
  const trailer = Buffer.from(bytes.subarray(-TRAILER_BYTES));
  const claimed = trailer.length === TRAILER_BYTES ? trailer.readUInt32LE() : 0;
  if (claimed > limit && claimed <= bytes.length * MAX_RATIO)
    throw tooLarge(
      `Unless it is cut short, the file unpacks to ${claimed} bytes, and the limit is ${limit}.`,
    );

  const [zlib, { constants }] = await Promise.all([import('node:zlib'), import('node:buffer')]);
  const most = Math.min(limit, constants.MAX_LENGTH);
  try {
    const whole = unpackUpTo(zlib, bytes, Math.min(Math.max(claimed, 1), most));
    if (whole) return whole;
    if (await fitsIn(zlib, bytes, most)) return zlib.gunzipSync(bytes);
  } catch (error) {
    throw FabricError.of('data', {
      type: 'damaged_file',
      msg: `The gzip file cannot be unpacked: ${messageOf(error)}.`,
      hint: 'Check that it was saved or downloaded whole.',
      file,
    });
  }
  throw tooLarge(`The file unpacks to more than the limit of ${most} bytes.`);
}

function unpackUpTo(zlib: typeof Zlib, bytes: Uint8Array, size: number): Uint8Array | undefined {
  try {
    return zlib.gunzipSync(bytes, { maxOutputLength: size });
  } catch (error) {
    if (errorCode(error) === 'ERR_BUFFER_TOO_LARGE') return undefined;
    throw error;
  }
}

/** Counts what it unpacks and keeps none of it. */
async function fitsIn(zlib: typeof Zlib, bytes: Uint8Array, limit: number): Promise<boolean> {
  let size = 0;
  for await (const chunk of zlib.createGunzip({ chunkSize: CHUNK_BYTES }).end(bytes)) {
    size += (chunk as Uint8Array).length;
    if (size > limit) return false;
  }
  return true;
}
