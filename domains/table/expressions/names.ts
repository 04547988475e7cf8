import { nearNames, suggest, type ColumnProfile, type Json, type Term } from 'heddle';
import { columnNotFound, spelling, strayHint } from '../frame/columns.ts';
import { byCodePoint, formerTexts, usedCodes } from '../frame/factor.ts';
import { isPending } from '../frame/pending.ts';
import { profileColumn } from '../frame/profile.ts';
import type { Column, TextColumn } from '../frame/table.ts';
import type { Problem } from './problem.ts';
import type { Setting } from './setting.ts';

export type Resolved = Term | { value: Json } | { problem: Problem } | null;

const MAX_SLIP = 2;
const MAX_SEARCHED = 20_000;
const UNKNOWN: Term = { type: 'any', at: () => null };

const numbersByReader = new WeakMap<Term['at'], Float64Array>();

/** A column or a named value; undefined if it is neither. */
export function resolveName(
  keys: readonly (string | number)[],
  setting: Setting,
  warn: (warning: string) => void,
): Resolved | undefined {
  // `Sepal.Length` is one column's name.
  const name = keys.join('.');
  const column = setting.columns?.find((candidate) => candidate.name === name);
  const isValue = valueNames(setting).includes(String(keys[0]));
  if (column && isValue) {
    const msg = `${JSON.stringify(name)} is both a column and a name in "values".`;
    return { problem: { type: 'ambiguous_name', msg, hint: 'Give the value another name.' } };
  }
  if (column) return columnTerm(column, setting, warn);
  return isValue ? namedValue(keys, setting) : undefined;
}

/** For a name that nothing else claims, which is a problem only if every name is known. */
export function unresolved(
  keys: readonly (string | number)[],
  setting: Setting,
  siblings: readonly string[],
): Resolved {
  const { columns, values } = setting;
  if (!columns || isPending(values)) return UNKNOWN;
  const name = keys.join('.');
  const known = [...columns.map((column) => column.name), ...valueNames(setting), ...siblings];
  const { loc, ...notFound } = columnNotFound(
    name,
    known.map((other) => ({ name: other })),
  );
  const unnamed = { type: 'unknown_name', msg: `There is no ${JSON.stringify(name)} in "values".` };
  const hint = hintFor(name, known, columns) ?? notFound.hint;
  return { problem: { ...(columns.length > 0 ? notFound : unnamed), hint } };
}

function hintFor(
  name: string,
  known: readonly string[],
  columns: readonly ColumnProfile[],
): string | undefined {
  if (/^\w+\.result\b/.test(name) || known.length === 0)
    return 'Name an earlier result in "values", as in {"m": "{{step.result.value}}"}, and write m.';
  if (columns.some(({ levels }) => levels?.includes(name))) return `Put a text in quotes: "${name}".`;
  if (/^(true|false|null)$/i.test(name)) return `Write ${name.toLowerCase()}.`;
  if (name === 'pi') return 'Write pi().';
  const [near] = nearNames(name, known);
  return near && spelling(near) !== near ? `Did you mean ${spelling(near)}?` : undefined;
}

function valueNames({ values }: Setting): string[] {
  return values && typeof values === 'object' ? Object.keys(values) : [];
}

function namedValue(keys: readonly (string | number)[], { values, table }: Setting): Resolved {
  let value = values as Json;
  for (const key of keys) {
    const parts = new Map(Object.entries(value !== null && typeof value === 'object' ? value : {}));
    const part = parts.get(String(key)) as Json | undefined;
    if (part === undefined) {
      const msg = `There is no value at ${keys.join('.')}.`;
      return { problem: { type: 'unknown_reference', msg, hint: suggest(String(key), parts.keys()) } };
    }
    if (!table && isPending(part)) return UNKNOWN;
    value = part;
  }
  return { value };
}

function columnTerm(profile: ColumnProfile, setting: Setting, warn: (warning: string) => void): Term {
  const { name, type = 'any' } = profile;
  const column = setting.table?.columns.find((candidate) => candidate.name === name);
  return {
    type,
    at: column ? readerOf(column) : UNKNOWN.at,
    columns: [name],
    strayHint: strayHint(profile),
    checkText(text) {
      const problem = column?.type === 'text' ? unknownText(column, text) : unknownLevel(profile, text);
      if (!problem || setting.modelWritten) return problem;
      warn([problem.msg, problem.hint].filter(Boolean).join(' '));
      return undefined;
    },
  };
}

export function readerOf(column: Column): Term['at'] {
  if (column.type === 'text') {
    const { codes, dictionary } = column;
    return (row) => (codes[row]! < 0 ? null : dictionary[codes[row]!]!);
  }
  const { values } = column;
  if (column.type === 'boolean') return (row) => (Number.isNaN(values[row]) ? null : values[row] !== 0);
  const at: Term['at'] = (row) => (Number.isNaN(values[row]) ? null : values[row]!);
  numbersByReader.set(at, values);
  return at;
}

/** All of a term's numbers at once, if it is a bare column. */
export function numbersOf({ at }: Term): Float64Array | undefined {
  return numbersByReader.get(at);
}

function unknownLevel({ name, type, levels }: ColumnProfile, text: string): Problem | undefined {
  if (type !== 'text' || !levels || levels.includes(text)) return undefined;
  return neverHolds(name, text, suggest(text, levels));
}

function unknownText(column: TextColumn, text: string): Problem | undefined {
  const code = column.dictionary.indexOf(text);
  const former = formerTexts(column);
  if ((code >= 0 && column.codes.includes(code)) || former.includes(text)) return undefined;
  const searched = Array.from(usedCodes(column).subarray(0, MAX_SEARCHED));
  const texts = [...searched.map((used) => column.dictionary[used]!), ...former].sort(byCodePoint);
  if (texts.length === 0) return undefined;
  // Only a category is listed. Any other text is a raw cell, shown only if it was all but spelt out.
  const alike = texts.filter((held) => Math.abs(held.length - text.length) <= MAX_SLIP);
  const shown = [...new Set([...(profileColumn(column).levels ?? []), ...nearNames(text, alike)])];
  return neverHolds(column.name, text, suggest(text, shown));
}

function neverHolds(name: string, text: string, near: string | undefined): Problem {
  const msg = `Column ${JSON.stringify(name)} never holds ${JSON.stringify(text)}.`;
  const meansMissing = /^(|NA|N\/A|NaN|null|None|\(missing\))$/i.test(text);
  return {
    type: 'unknown_level',
    msg,
    hint: meansMissing ? `For missing values write is_missing(${spelling(name)}).` : near,
  };
}
