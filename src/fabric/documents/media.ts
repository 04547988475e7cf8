import { basename, extname } from 'node:path';
import { own } from '../../core/values/json.ts';
import type { MessagePayload } from '../../formats/format.ts';
import { checkSize, readInput, type Input } from '../inputs.ts';
import type { RunOptions } from '../run-options.ts';
import type { Workspace } from '../workspace.ts';

const MEDIA_TYPES: Readonly<Record<string, string>> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
  '.bmp': 'image/bmp',
  '.mp3': 'audio/mpeg',
  '.wav': 'audio/wav',
  '.ogg': 'audio/ogg',
  '.opus': 'audio/opus',
  '.flac': 'audio/flac',
  '.m4a': 'audio/mp4',
  '.aac': 'audio/aac',
  '.mp4': 'video/mp4',
  '.webm': 'video/webm',
  '.mov': 'video/quicktime',
  '.avi': 'video/x-msvideo',
  '.mkv': 'video/x-matroska',
  '.pdf': 'application/pdf',
};

export interface SortedInputs {
  /** For the prompt. No reader sees them. */
  media: NonNullable<MessagePayload['media']>;
  /** For components. */
  inputs: Map<string, Input>;
}

/** Only media are read here. Any other file is read once, when it is stored. */
export function sortInputs(workspace: Workspace, given: RunOptions['inputs'] = {}): SortedInputs {
  const sorted: SortedInputs = { media: [], inputs: new Map() };
  for (const [name, input] of given instanceof Map ? given : Object.entries(given)) {
    const { file, read } = fileOf(workspace, name, input) ?? {};
    const type = file && own(MEDIA_TYPES, extname(file).toLowerCase());
    if (type && read) {
      const bytes = read();
      checkSize(workspace, file, bytes.length);
      const data = Buffer.from(bytes).toString('base64');
      sorted.media.push({ name, file, mime_type: type, bytes: bytes.length, data });
    } else sorted.inputs.set(name, input);
  }
  return sorted;
}

function fileOf(
  workspace: Workspace,
  key: string,
  input: Input,
): { file: string; read: () => Uint8Array } | undefined {
  const { path, bytes, name } = Object(typeof input === 'string' ? { path: input } : input) as Record<
    string,
    unknown
  >;
  if (typeof path === 'string') return { file: basename(path), read: () => readInput(workspace, path) };
  return bytes instanceof Uint8Array
    ? { file: basename(typeof name === 'string' ? name : key), read: () => bytes }
    : undefined;
}
