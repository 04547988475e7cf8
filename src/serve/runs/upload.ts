import { prepareHome } from '../../adapters/store/home.ts';
import { saveUpload, type Chunks } from '../../adapters/store/uploads.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import type { Workspace } from '../../fabric/workspace.ts';
import { refusal } from './refusals.ts';
import type { Upload } from './service.ts';
import { ownTurn } from './turnstile.ts';

const MAX_BYTES = 100 * 1024 * 1024;
const FILE_NAME = /^(?!\.\.?$)[^/\\\p{Cc}]{1,255}$/u;

/** The name chooses the file's reader and is shown to people. It never names anything on disk. */
export async function takeUpload(
  { home, specs }: Workspace,
  name: string,
  chunks: Chunks,
  maxBytes = MAX_BYTES,
): Promise<Upload> {
  if (!FILE_NAME.test(name)) {
    const msg = "An upload's name is a file's name of up to 255 characters, with no folder.";
    throw FabricError.of('usage', { loc: ['name'], type: 'value_error', msg, hint: 'Such as sales.csv.' });
  }
  prepareHome(home);
  const limit = Math.min(maxBytes, specs.spec.limits.input_bytes);
  const { id, bytes } = await saveUpload(home, name, capped(chunks, limit));
  return { id, name, bytes };
}

async function* capped(chunks: Chunks, limit: number): AsyncIterable<Uint8Array> {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > limit) throw refusal('upload_too_large', `The upload is over the limit of ${limit} bytes.`);
    yield chunk;
  }
  await ownTurn();
}
