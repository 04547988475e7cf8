import { parse } from 'node:path';
import { suggest } from '../../core/errors/suggest.ts';
import type { Json, JsonObject } from '../../core/values/json.ts';
import { jsonOrText } from '../../core/values/json-or-text.ts';
import type { RunFlags } from '../flags.ts';
import { assignments } from './assignments.ts';
import { usageError } from './usage-error.ts';

export const STDIN = '-';

export interface NamedFile {
  name: string;
  path: string;
  options: JsonObject;
}

type File = Omit<NamedFile, 'options'>;

/** The files of a command line, in order, each with its input's name and its `--read` options. */
export function nameFiles(paths: readonly string[], flags: Pick<RunFlags, 'input' | 'read'>): NamedFile[] {
  const chosen = assignments('--input', flags.input, 'data=sales.csv');
  const taken = new Set(chosen.keys());
  const files: File[] = [
    ...paths.map((path) => ({ name: claim(stemOf(path), taken), path })),
    ...[...chosen].map(([name, path]) => ({ name, path })),
  ];
  if (files.filter(({ path }) => path === STDIN).length > 1)
    throw usageError('repeated_stdin', 'Standard input ("-") can be read only once.');

  const settings = [...assignments('--read', flags.read, 'sales.delimiter=";"')].map(([key, text]) => ({
    ...resolveOption(key, files),
    value: jsonOrText(text),
  }));
  const optionsOf = (file: File): [string, Json][] =>
    settings.filter((setting) => setting.file === file).map(({ option, value }) => [option, value]);
  return files.map((file) => ({ ...file, options: Object.fromEntries(optionsOf(file)) }));
}

export function pathsOf(paths: readonly string[], flags: Pick<RunFlags, 'input'>): string[] {
  return nameFiles(paths, { input: flags.input }).map(({ path }) => path);
}

function stemOf(path: string): string {
  return path === STDIN ? 'stdin' : parse(path.replace(/\.gz$/i, '')).name;
}

function claim(stem: string, taken: Set<string>): string {
  let name = stem;
  for (let count = 2; taken.has(name); count++) name = `${stem}_${count}`;
  taken.add(name);
  return name;
}

function resolveOption(key: string, files: readonly File[]): { file: File; option: string } {
  const [first] = files;
  if (!first)
    throw usageError('unknown_input', `--read ${key} has no file to apply to.`, 'Give the file too.');
  const dot = key.lastIndexOf('.');
  if (dot < 0) {
    if (files.length === 1) return { file: first, option: key };
    const msg = `--read ${key} does not say which file it is for.`;
    throw usageError('ambiguous_input', msg, `Write --read ${first.name}.${key}=…`);
  }
  const wanted = key.slice(0, dot);
  const file =
    files.find(({ name }) => name === wanted) ??
    files.find(({ path }) => [stemOf(path), parse(path).base].includes(wanted)) ??
    (wanted === 'data' ? first : undefined);
  if (file) return { file, option: key.slice(dot + 1) };
  const names = files.map(({ name }) => name);
  throw usageError('unknown_input', `--read ${key}: there is no input "${wanted}".`, suggest(wanted, names));
}
