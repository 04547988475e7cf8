import { damaged } from '../blobs.ts';
import { sha256 } from '../hash.ts';
import { FabricError } from '../../../core/errors/fabric-error.ts';
import { isObject, own } from '../../../core/values/json.ts';
import { readRecord, type RunRecord, type Shelf } from '../run-record.ts';
import { blobName, BUNDLE_FORMAT, journalName, MANIFEST, manifestText, type Manifest } from './format.ts';
import { unpack } from './unpack.ts';

const KNOWN_NAME = /^(blobs\/[0-9a-f]{64}|runs\/\w[\w-]*\/journal\.jsonl)$/;

/** Nothing is extracted: names are only keys. */
export function openBundle(file: string): RunRecord {
  const files = unpack(file);
  const text = Buffer.from(files.get(MANIFEST) ?? []).toString();
  const manifest = readManifest(text, file);
  files.delete(MANIFEST);

  const hashes = new Map([...files].map(([name, bytes]) => [name, sha256(bytes)]));
  for (const [name, hash] of hashes) {
    if (!KNOWN_NAME.test(name)) {
      const hint = 'If it was unpacked and zipped again, use the file that `heddle export` wrote.';
      throw damaged(`${JSON.stringify(name)} has no place in a bundle.`, { file }, hint);
    }
    if (own(manifest.files, name) !== hash || (name.startsWith('blobs/') && name !== blobName(hash))) {
      throw damaged(
        `${name} is not the file that ${MANIFEST} lists.`,
        { file },
        'It was edited or damaged after the export.',
      );
    }
  }
  if (text !== manifestText(manifest.run_id, hashes)) {
    throw damaged(`${MANIFEST} was changed, or a file that it lists is missing.`, { file });
  }
  const record = readRecord(shelfOf(files, file), manifest.run_id);
  if (!record) throw damaged('The bundle lacks the journal of its run.', { file });
  return record;
}

function readManifest(text: string, file: string): Manifest {
  let manifest: unknown;
  try {
    manifest = JSON.parse(text);
  } catch {
    // Reported below, like any other text that is not a manifest.
  }
  if (isObject(manifest) && typeof manifest.format === 'number' && manifest.format !== BUNDLE_FORMAT) {
    const msg = `The bundle is in format ${manifest.format}, and this version reads format ${BUNDLE_FORMAT}.`;
    throw FabricError.of('journal', { type: 'unknown_format', msg, hint: 'Upgrade Heddle.', file });
  }
  if (isObject(manifest) && typeof manifest.run_id === 'string' && isObject(manifest.files)) {
    return manifest as unknown as Manifest;
  }
  throw damaged(`The file has no readable ${MANIFEST}.`, { file }, 'Make a bundle with `heddle export`.');
}

function shelfOf(files: ReadonlyMap<string, Uint8Array>, file: string): Shelf {
  return {
    blobs: {
      get(hash) {
        const bytes = files.get(blobName(hash));
        if (!bytes) throw damaged(`The bundle lacks a blob that the run needs: ${hash}.`, { file });
        // A reader may change the bytes that it is given.
        return Buffer.from(bytes);
      },
    },
    journalOf(runId) {
      const bytes = files.get(journalName(runId));
      return bytes && { bytes, file: `${file}/${journalName(runId)}` };
    },
  };
}
