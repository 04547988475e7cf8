import { closeSync, openSync, readdirSync, readFileSync, readSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { asUnshared, type BlobStore } from '../adapters/store/blobs.ts';
import { errorCode } from '../adapters/store/files.ts';
import type { StoredInput } from '../core/contracts/run.ts';
import { FabricError, messageOf } from '../core/errors/fabric-error.ts';
import { nearNames, suggest } from '../core/errors/suggest.ts';
import type { Json, JsonObject } from '../core/values/json.ts';
import { typeOf } from './handlers/artifacts.ts';
import { toJson } from './handlers/to-json.ts';
import type { Workspace } from './workspace.ts';

/** A file's path, a file with options for its reader, a value, or an artifact such as a table. */
export type Input =
  | string
  | { path: string; options?: JsonObject }
  | { bytes: Uint8Array; name: string; options?: JsonObject }
  | { text: string }
  | { json: Json }
  | object;

const PIPE_BYTES = 1 << 16;
const INPUT_KEYS = [['path', 'options'], ['bytes', 'name', 'options'], ['text'], ['json']];

/** Copies an input's bytes into the store, so that the run can be checked when the original is gone. */
export function storeInput(workspace: Workspace, blobs: BlobStore, name: string, input: Input): StoredInput {
  const { chunks, ...described } = bytesOf(
    workspace,
    name,
    typeof input === 'string' ? { path: input } : input,
  );
  const bytes = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
  checkSize(workspace, described.file ?? name, bytes);
  return { name, ...described, hash: blobs.put(chunks), bytes };
}

type Described = Pick<StoredInput, 'file' | 'options' | 'type'> & { chunks: Uint8Array[] };

function bytesOf(workspace: Workspace, name: string, input: object): Described {
  const { types } = workspace.code;
  const encoded = (type: string, value: unknown): Described => {
    const chunks = types[type]!.encode?.(value) ?? [Buffer.from(JSON.stringify(value))];
    return { file: null, options: {}, type, chunks: [...chunks] };
  };
  const type = typeOf(types, input);
  if (types[type]?.encode) return encoded(type, input);

  const given = Object(input) as Partial<{
    path: string;
    bytes: Uint8Array;
    name: string;
    text: string;
    json: Json;
    options: JsonObject;
  }>;
  refuseStrayKeys(name, given);
  const options = given.options ?? {};
  if (typeof given.path === 'string')
    return { file: basename(given.path), options, chunks: [readInput(workspace, given.path)] };
  if (given.bytes instanceof Uint8Array)
    return { file: basename(given.name ?? name), options, chunks: [given.bytes] };
  if (given.bytes !== undefined) {
    throw FabricError.of('usage', {
      loc: ['inputs', name, 'bytes'],
      type: 'bytes_type',
      msg: 'Expected a Buffer or a Uint8Array.',
      hint: 'Buffer.from() makes one of a text or an ArrayBuffer. Read a stream or a Blob to its end first.',
    });
  }
  if (typeof given.text === 'string') return encoded('text', given.text);
  if (given.json !== undefined) {
    const value = toJson(given.json, ['inputs', name], workspace.specs.spec.limits.json_depth);
    return encoded(typeOf(types, value), value);
  }
  throw FabricError.of('usage', {
    loc: ['inputs', name],
    type: 'wrong_artifact_type',
    msg: `The input "${name}" is not something that Heddle can read.`,
    hint: 'Give a path, { path }, { bytes, name }, { text }, { json }, or a table() from heddle/table.',
  });
}

/** A reader's option beside `path` would otherwise be ignored, and the file misread. */
function refuseStrayKeys(name: string, input: object): void {
  const allowed = INPUT_KEYS.find(([kind]) => Object.hasOwn(input, kind!));
  if (!allowed) return;
  const stray = Object.entries(input).find(
    ([key, value]) => value !== undefined && !allowed.includes(key),
  )?.[0];
  if (stray === undefined) return;
  throw FabricError.of('usage', {
    loc: ['inputs', name, stray],
    type: 'extra_forbidden',
    msg: `The key ${JSON.stringify(stray)} is not allowed here.`,
    hint: `Give { ${allowed.join(', ')} }.`,
  });
}

export function readInput(workspace: Workspace, path: string): Uint8Array {
  const file = resolve(workspace.cwd, path);
  try {
    const stat = statSync(file);
    const check = (bytes: number): void => checkSize(workspace, path, bytes);
    check(stat.size);
    return asUnshared(stat.isFile() || stat.isDirectory() ? readFileSync(file) : readStream(file, check));
  } catch (error) {
    if (FabricError.is(error)) throw error;
    if (errorCode(error) === 'ENOENT') {
      const msg = `There is no file ${JSON.stringify(path)}.`;
      throw FabricError.of('usage', { type: 'file_not_found', msg, hint: nearFile(file) });
    }
    const why = errorCode(error) === 'EISDIR' ? 'it is a folder' : messageOf(error);
    throw FabricError.of('usage', {
      type: 'file_unreadable',
      msg: `${JSON.stringify(path)} cannot be read: ${why}.`,
    });
  }
}

/** A pipe has no size to check beforehand. */
function readStream(file: string, check: (bytes: number) => void): Uint8Array {
  const descriptor = openSync(file, 'r');
  try {
    const piece = Buffer.allocUnsafe(PIPE_BYTES);
    const pieces: Buffer[] = [];
    for (let count, size = 0; (count = readSync(descriptor, piece)) > 0;) {
      check((size += count));
      pieces.push(Buffer.from(piece.subarray(0, count)));
    }
    return Buffer.concat(pieces);
  } finally {
    closeSync(descriptor);
  }
}

function nearFile(file: string): string | undefined {
  const folder = dirname(file);
  const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
  return suggest(basename(file), nearNames(basename(file), names));
}

export function checkSize({ specs }: Workspace, file: string, bytes: number): void {
  const limit = specs.spec.limits.input_bytes;
  if (bytes <= limit) return;
  const msg = `The input has ${bytes} bytes, and the limit is ${limit}.`;
  throw FabricError.of('usage', {
    type: 'limit_exceeded',
    msg,
    hint: 'Raise limits.input_bytes in fabric.md.',
    file,
  });
}
