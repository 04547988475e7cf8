import type { Payload, PayloadCodec } from '@temporalio/common';
import { BlobStore } from '../adapters/store/blobs.ts';
import { scratchOf } from './scratch.ts';

/** Far below the server's 2 MiB, since the payloads of one workflow task share a message of 4 MiB. */
const MAX_INLINE_BYTES = 8192;
const BY_HASH = 'heddle/blob';

interface Reference {
  runId: string;
  hash: string;
  encoding: string;
}

const textOf = (bytes: Uint8Array | null | undefined): string => Buffer.from(bytes ?? []).toString();

/** Passes each large payload by its hash, through the home that clients and workers share. */
export function blobCodec(home: string): PayloadCodec {
  const blobsOf = (runId: string): BlobStore => new BlobStore(scratchOf(home, runId));

  const store = (payload: Payload, runId: string | undefined): Payload => {
    const { data, metadata } = payload;
    if (!data || data.length <= MAX_INLINE_BYTES || runId === undefined) return payload;
    const reference: Reference = {
      runId,
      hash: blobsOf(runId).put([data]),
      encoding: textOf(metadata?.encoding),
    };
    return { metadata: { encoding: Buffer.from(BY_HASH) }, data: Buffer.from(JSON.stringify(reference)) };
  };

  const fetch = (payload: Payload): Payload => {
    if (textOf(payload.metadata?.encoding) !== BY_HASH) return payload;
    const { runId, hash, encoding } = JSON.parse(textOf(payload.data)) as Reference;
    return { metadata: { encoding: Buffer.from(encoding) }, data: blobsOf(runId).get(hash) };
  };

  return {
    encode: (payloads, context) => {
      const runId = context && 'workflowId' in context ? context.workflowId : undefined;
      return Promise.resolve(payloads.map((payload) => store(payload, runId)));
    },
    decode: (payloads) => Promise.resolve(payloads.map(fetch)),
  };
}
