import type { IdentifiedReader, PackCode } from '../../adapters/code/load-packs.ts';
import type { Reading } from '../../core/contracts/pack.ts';
import type { StoredInput } from '../../core/contracts/run.ts';
import type { Limits } from '../../core/contracts/settings.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { suggest } from '../../core/errors/suggest.ts';
import type { ValueOf } from '../../core/runtime/effects.ts';
import { own } from '../../core/values/json.ts';
import { gunzip, isGzip } from './gunzip.ts';
import type { Workshop } from './workshop.ts';

const ANY_EXTENSION = '*';

type NamedInput = Pick<StoredInput, 'name' | 'file' | 'options'>;

export interface FileReading extends Required<Reading> {
  /** The reader that gave the value. */
  format: string;
  gzip: boolean;
}

/** Reads a stored input's bytes as an artifact. */
export async function load(
  { spec, code, blobs, artifacts }: Workshop,
  input: StoredInput,
): Promise<ValueOf<'load'>> {
  const bytes = blobs.get(input.hash);
  if (input.type !== undefined) {
    const handle = artifacts.add(input.type, artifacts.decode(input.type, bytes));
    return { handle, settings: {}, notes: [], warnings: [], code: null };
  }
  const { type, value, settings, notes, warnings } = await readBytes(code, spec.limits, input, bytes);
  const identity = await readerOf(code, input).identity();
  return { handle: artifacts.add(type, value), settings, notes, warnings, code: identity };
}

/** Unpacks a file and gives it to its reader, then to any reader that it is handed over to. */
export async function readBytes(
  code: PackCode,
  limits: Limits,
  input: NamedInput,
  stored: Uint8Array,
): Promise<FileReading> {
  const { format: chosen, ...options } = input.options;
  const gzip = isGzip(stored);
  const bytes = gzip ? await gunzip(stored, input.file ?? input.name, limits.input_bytes) : stored;
  const file = { name: unpackedName(input), bytes, options, limits, guessed: chosen === undefined };
  const first = formatOf(code, input);
  const tried = new Set<string>();
  const said: string[] = [];
  for (let format = first; !tried.has(format);) {
    tried.add(format);
    const reading = await readerNamed(code, format, file.name).read(file);
    said.push(...(reading.notes ?? []));
    if ('type' in reading) {
      const { type, value, warnings = [] } = reading;
      const settings = { ...((!file.guessed || format !== first) && { format }), ...reading.settings };
      return { type, value, settings, notes: said, warnings, format, gzip };
    }
    format = reading.format;
  }
  const msg = `None of these readers takes the file: ${[...tried].join(', ')}.`;
  throw FabricError.of('data', { type: 'unknown_format', msg, file: file.name });
}

/** The reader that is asked first. */
export function readerOf(code: PackCode, input: NamedInput): IdentifiedReader {
  return readerNamed(code, formatOf(code, input), input.file ?? input.name);
}

/** The one that the options name, else the one with the longest extension that fits. */
export function formatOf({ readers }: PackCode, input: NamedInput): string {
  if (input.options.format !== undefined) return String(input.options.format);
  const file = unpackedName(input);
  const [claim] = Object.entries(readers)
    .flatMap(([format, { extensions }]) => extensions.map((extension) => ({ format, extension })))
    .filter(({ extension }) => extension === ANY_EXTENSION || file.toLowerCase().endsWith(extension))
    .sort((a, b) => b.extension.length - a.extension.length);
  if (claim) return claim.format;
  throw unknownFormat('No reader takes this file.', suggest('', Object.keys(readers)), file);
}

function readerNamed({ readers }: PackCode, format: string, file: string): IdentifiedReader {
  const reader = own(readers, format);
  if (reader) return reader;
  const msg = `There is no format ${JSON.stringify(format)}.`;
  throw unknownFormat(msg, suggest(format, Object.keys(readers)), file);
}

function unpackedName({ file, name }: NamedInput): string {
  return (file ?? name).replace(/(?<=.)\.gz$/i, '');
}

function unknownFormat(msg: string, hint: string | undefined, file: string): FabricError {
  return FabricError.of('usage', { loc: ['format'], type: 'unknown_format', msg, hint, file });
}
