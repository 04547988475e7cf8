import { Buffer } from 'node:buffer';
import type { Reader } from 'heddle';

export type Format = 'csv' | 'xlsx' | 'records' | 'jsonl' | 'parquet';
export type ReadTable = Reader['read'];
export type ReadFile = Parameters<ReadTable>[0];
export type Reading = Extract<Awaited<ReturnType<ReadTable>>, { type: string }>;

/** The container of old and of encrypted Office files. */
export const COMPOUND_FILE = '\xd0\xcf\x11\xe0';
export const JSON_START = /^\s*(?:\{\s*["}]|\[\s*[[{\]]|\[\s*(?:"[^"\n]*"|-?[\d.]+)\s*,)/;

const HEAD_BYTES = 1 << 18;
const JSON_LINES = /^\s*\{[^\n]*\}[^\S\n]*\n\s*\{/;
const DELIMITED = /^(?!\s*(?:[[{<]|\/[/*]))[^\n,;\t|]*[,;\t|][^\n]*(?<!\r)[\r\n]+\S/;

export function latin1Head(bytes: Uint8Array, length: number): string {
  return Buffer.from(bytes.subarray(0, length)).toString('latin1');
}

/** What the first bytes say, or `named` if they leave it open. */
export function formatOfContent(bytes: Uint8Array, named: Format): Format {
  const head = latin1Head(bytes, HEAD_BYTES);
  if (head.startsWith('PK\x03\x04') || head.startsWith(COMPOUND_FILE)) return 'xlsx';
  if (/^PAR1[^\w,;\t ]/.test(head)) return 'parquet';
  // Without its mark and its zeros, UTF-16 shows the same punctuation as UTF-8.
  const text = head.replaceAll('\0', '').replace(/^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)/, '');
  if (JSON_START.test(text)) {
    if (JSON_LINES.test(text)) return 'jsonl';
    const isOneList = /^\s*\[\s*\{/.test(text) || /^\s*[[{]\s*\n/.test(text);
    return named === 'jsonl' && !isOneList ? named : 'records';
  }
  if (named === 'records' || named === 'jsonl') return DELIMITED.test(text) ? 'csv' : named;
  return named === 'parquet' && !DELIMITED.test(text) ? named : 'csv';
}
