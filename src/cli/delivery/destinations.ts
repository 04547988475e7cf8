import { fstatSync, readFileSync, statSync, type Stats } from 'node:fs';
import { basename, extname, resolve } from 'node:path';
import { sha256 } from '../../adapters/store/hash.ts';
import type { ArtifactType } from '../../core/contracts/pack.ts';
import type { InputRecord } from '../../core/contracts/run.ts';
import { suggest } from '../../core/errors/suggest.ts';
import type { Workspace } from '../../fabric/workspace.ts';
import { STDIN } from '../arguments/inputs.ts';
import { usageError } from '../arguments/usage-error.ts';

export const REPORT = '.html';

export interface Destination {
  path: string;
  /** In lower case; '' for a folder. */
  extension: string;
  /** The output to write, if the user chose one. */
  name: string | undefined;
}

/** What `--out` asks for. */
export interface OutRequest {
  workspace: Workspace;
  destinations: Destination[];
  /** The files that the command line reads. */
  sources: readonly string[];
}

type Recorded = Pick<InputRecord, 'file' | 'hash'>;
type Writers = NonNullable<ArtifactType['writers']>;

/** A path that holds `=` can start with `./`. */
const NAMED = /^(\w[^=]*)=(.+)$/s;
const asText = (value: unknown): Uint8Array => Buffer.from(String(value));
const asJson = (value: unknown): Uint8Array => Buffer.from(`${JSON.stringify(value, null, 2)}\n`);

/** A type with no writers of its own is written as text or JSON, if it is that. */
export function writersOf(name: string, type: ArtifactType | undefined): Writers {
  if (type?.writers) return type.writers;
  if (name === 'text') return { '.txt': asText, '.md': asText };
  return type?.encode ? {} : { '.json': asJson };
}

/** Checks all that can be checked before the run, so that a slip costs no model call. */
export function parseOut(
  given: readonly string[] | undefined,
  sources: readonly string[],
  workspace: Workspace,
): OutRequest | undefined {
  if (!given) return undefined;
  const types = Object.entries(workspace.code.types);
  const known = [...new Set(types.flatMap(([name, type]) => Object.keys(writersOf(name, type)))), REPORT];
  const destinations = given.map((text): Destination => {
    const [, name, path = text] = NAMED.exec(text) ?? [];
    if (path === '' || path === STDIN)
      throw usageError('bad_flag', '--out takes the path of a file or a folder.');
    const isFolder = /[\\/]$/.test(path) || statOf(path)?.isDirectory();
    const extension = isFolder ? '' : extname(path).toLowerCase();
    if (extension && !known.includes(extension))
      throw usageError('unknown_format', `--out cannot write ${extension} files.`, suggest(extension, known));
    refuseToOverwrite(path, sources, []);
    return { path, extension, name };
  });
  const files = destinations.filter(({ extension }) => extension).map(({ path }) => resolve(path));
  if (new Set(files).size < files.length) throw usageError('repeated_flag', '--out names one file twice.');
  return { workspace, destinations, sources };
}

/** A run records no paths, so an input from an earlier command is known by its name and content. */
export function refuseToOverwrite(
  path: string,
  sources: readonly string[],
  inputs: readonly Recorded[],
): void {
  const existing = statOf(path);
  if (!existing?.isFile()) return;
  const isSource = sources
    .map((source) => (source === STDIN ? fstatSync(0) : statOf(source)))
    .some((source) => source?.ino === existing.ino && source.dev === existing.dev);
  const isRecorded = ({ file, hash }: Recorded): boolean =>
    file === basename(path) && hash === sha256(readFileSync(path));
  if (isSource || inputs.some(isRecorded))
    throw usageError(
      'would_overwrite_input',
      `--out would overwrite ${path}, which the run reads.`,
      'Name another file.',
    );
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}
