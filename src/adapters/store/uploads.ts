import { createHash, randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { BlobStore } from './blobs.ts';
import { namesIn, writeFailure, writing } from './files.ts';
import { sha256 } from './hash.ts';
import { withBlobPinned } from './locks.ts';
import { readNote, writeNote } from './notes.ts';

const UPLOAD_ID = /^[0-9a-f]{32}$/;
const UPLOAD_OR_DRAFT = /^[0-9a-f]{32}(\.[0-9a-f]+\.tmp)?$|^[0-9a-f]+\.tmp$/;
/** How long pruning spares an upload that no run uses. */
const SPARED_MS = 24 * 3_600_000;

export interface StoredUpload {
  id: string;
  name: string;
  hash: string;
  bytes: number;
}

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Holds one chunk at a time. If `chunks` throws, nothing is left behind. */
export async function saveUpload(home: string, name: string, chunks: Chunks): Promise<StoredUpload> {
  const blobs = new BlobStore(home);
  const draft = join(folderOf(home), `${randomBytes(8).toString('hex')}.tmp`);
  for (const folder of [folderOf(home), blobs.folder])
    writing(folder, () => mkdirSync(folder, { recursive: true }));
  try {
    const { hash, bytes } = await writeDraft(draft, chunks);
    const upload = { id: sha256(`${hash}/${name}`).slice(0, 32), name, hash, bytes };
    withBlobPinned(home, hash, () => {
      writing(draft, () => renameSync(draft, blobs.fileOf(hash)));
      writeNote(join(folderOf(home), upload.id), upload);
    });
    return upload;
  } finally {
    await rm(draft, { force: true });
  }
}

async function writeDraft(draft: string, chunks: Chunks): Promise<Pick<StoredUpload, 'hash' | 'bytes'>> {
  const failed = (error: unknown): never => {
    throw writeFailure(draft, error);
  };
  const digest = createHash('sha256');
  const file = await open(draft, 'wx').catch(failed);
  let bytes = 0;
  try {
    for await (const chunk of chunks) {
      digest.update(chunk);
      bytes += chunk.length;
      await file.appendFile(chunk).catch(failed);
    }
    await file.sync().catch(failed);
  } finally {
    await file.close();
  }
  return { hash: digest.digest('hex'), bytes };
}

export function findUpload(home: string, id: string): StoredUpload | undefined {
  const upload = UPLOAD_ID.test(id) ? readNote<StoredUpload>(join(folderOf(home), id)) : undefined;
  return upload && existsSync(new BlobStore(home).fileOf(upload.hash)) ? upload : undefined;
}

/** Each upload, and each draft of one, which has no `hash`. */
export function listUploads(home: string): { file: string; hash: string | undefined; isRecent: boolean }[] {
  const names = namesIn(folderOf(home)).filter((name) => UPLOAD_OR_DRAFT.test(name));
  return names.map((name) => {
    const file = join(folderOf(home), name);
    const changed = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    const hash = UPLOAD_ID.test(name) ? readNote<StoredUpload>(file)?.hash : undefined;
    return { file, hash, isRecent: Date.now() - changed < SPARED_MS };
  });
}

function folderOf(home: string): string {
  return join(home, 'uploads');
}
