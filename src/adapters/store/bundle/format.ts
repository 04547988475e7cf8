export const BUNDLE_FORMAT = 1;

export const MANIFEST = 'bundle.json';

/** A bundle is unpacked in memory, so this bounds what a stranger's file can take. */
export const MAX_UNPACKED_BYTES = 2_000_000_000;

export interface Manifest {
  format: typeof BUNDLE_FORMAT;
  run_id: string;
  /** The SHA-256 of every other file, by name, in order. */
  files: Record<string, string>;
}

/** Whether this is a zip whose first entry is the manifest, as in every export. It may be cut short. */
export function startsAsBundle(bytes: Uint8Array): boolean {
  // A zip entry's name follows its 30-byte header.
  const head = String.fromCharCode(...bytes.subarray(0, 30 + MANIFEST.length));
  return head.startsWith('PK') && head.slice(30) === MANIFEST;
}

export function journalName(runId: string): string {
  return `runs/${runId}/journal.jsonl`;
}

export function blobName(hash: string): string {
  return `blobs/${hash}`;
}

/** There is one manifest for any content, so that a change to either shows. */
export function manifestText(runId: string, hashes: ReadonlyMap<string, string>): string {
  const files = Object.fromEntries([...hashes].sort(([a], [b]) => (a < b ? -1 : 1)));
  return `${JSON.stringify({ format: BUNDLE_FORMAT, run_id: runId, files } satisfies Manifest, null, 2)}\n`;
}
