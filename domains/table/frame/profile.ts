import type { ColumnProfile, Profile } from 'heddle';
import { isoDate, jsonOf } from './cells.ts';
import { byCodePoint, countCodes, usedCodes } from './factor.ts';
import { sum } from './moments.ts';
import type { Column, Table, TextColumn, ValueColumn } from './table.ts';
import { ValueCodes } from './value-codes.ts';

/** Beyond this many, a number or date column's distinct values are not counted. */
export const MAX_COUNTED = 1000;
const MAX_TEXT_LEVELS = 60;
const MAX_VALUE_LEVELS = 12;
const MAX_LEVEL_LENGTH = 50;
const MAX_LONE_WORDS = 5;
const MAX_SHAPE_LENGTH = 24;
const SHAPE_SAMPLE = 200;

// Columns are immutable and tables share them, so a derived table profiles only what is new.
const profiles = new WeakMap<Column, ColumnProfile>();

export function profileTable({ rowCount, columns, keys }: Table): Profile {
  return {
    rows: rowCount,
    columns: columns.map(profileColumn),
    ...(keys && keys.length > 0 && { keys: [...keys] }),
  };
}

export function profileColumn(column: Column): ColumnProfile {
  const profile =
    profiles.get(column) ?? (column.type === 'text' ? profileText(column) : profileValues(column));
  profiles.set(column, profile);
  return profile;
}

/** Values that do not repeat are ids or measurements, and to list them would be to show the rows. */
function repeats(distinct: number, present: number): boolean {
  return distinct > 0 && distinct * 1.5 <= present;
}

function profileValues({ name, type, values }: ValueColumn): ColumnProfile {
  const { missing, min, max } = gapsAndExtentOf(values);
  const seen = distinctValues(values);
  const profile: ColumnProfile = { name, type, missing };
  if (seen.length <= MAX_COUNTED) profile.distinct = seen.length;
  if (seen.length > 0 && type === 'number') Object.assign(profile, { min: min + 0, max: max + 0 });
  if (seen.length > 0 && type === 'date') Object.assign(profile, { min: isoDate(min), max: isoDate(max) });
  if (seen.length <= MAX_VALUE_LEVELS && repeats(seen.length, values.length - missing))
    profile.levels = seen.sort((a, b) => a - b).map((value) => String(jsonOf(type, value)));
  return profile;
}

function gapsAndExtentOf(values: Float64Array): { missing: number; min: number; max: number } {
  const extent = { missing: 0, min: Infinity, max: -Infinity };
  for (let row = 0; row < values.length; row++) {
    const value = values[row]!;
    if (Number.isNaN(value)) extent.missing++;
    if (value < extent.min) extent.min = value;
    if (value > extent.max) extent.max = value;
  }
  return extent;
}

/** Stops at one more than `MAX_COUNTED`. */
function distinctValues(values: Float64Array): number[] {
  const seen = new ValueCodes();
  for (let row = 0; row < values.length && seen.values.length <= MAX_COUNTED; row++)
    if (!Number.isNaN(values[row])) seen.codeOf(values[row]!);
  return seen.values;
}

function profileText(column: TextColumn): ColumnProfile {
  const { name, codes, dictionary, stray } = column;
  const used = usedCodes(column);
  const sample = Array.from(used.subarray(0, SHAPE_SAMPLE), (code) => dictionary[code]!);
  const counts = countCodes(column);
  return {
    name,
    type: 'text',
    missing: codes.length - sum(counts),
    distinct: used.length,
    ...(used.length <= MAX_TEXT_LEVELS && areLabels(column, counts)
      ? { levels: sample.sort(byCodePoint) }
      : used.length > 0 && { shape: commonShape(sample) }),
    ...(stray && { stray }),
  };
}

/**
 * Whether a column's texts are labels, which a model may be shown, rather than ids or free text.
 * Among at most `few` distinct texts, one repeat is enough.
 */
export function isCategory(column: TextColumn, few = 0): boolean {
  return areLabels(column, countCodes(column), few);
}

function areLabels({ dictionary, stray }: TextColumn, counts: Int32Array, few = 0): boolean {
  const used = counts.filter((count) => count > 0);
  const present = sum(used);
  // A sentence that occurs once, or a lone text among numbers, is somebody's remark.
  const isRemark = (text: string): boolean =>
    text.split(/\s+/).length > MAX_LONE_WORDS || (stray !== undefined && /\p{L}{4}/u.test(text));
  const isLevel = (text: string, count: number): boolean =>
    count === 0 || (isLabel(text) && (count > 1 || !isRemark(text)));
  const recurs = repeats(used.length, present) || (used.length <= few && used.length < present);
  return recurs && dictionary.every((text, code) => isLevel(text, counts[code]!));
}

/** Long texts, e-mail addresses and long runs of digits are private even when they repeat. */
function isLabel(text: string): boolean {
  return text.length <= MAX_LEVEL_LENGTH && !/\n|\S@\S|\d{7}|\d{3}[ -]\d{2,4}[ -]\d{4}/.test(text);
}

function commonShape(texts: readonly string[]): string {
  const counts = new Map<string, number>();
  for (const shape of texts.map(mask)) counts.set(shape, (counts.get(shape) ?? 0) + 1);
  return [...counts].reduce((best, entry) => (entry[1] > best[1] ? entry : best))[0];
}

function mask(text: string): string {
  const shape = text
    .slice(0, MAX_SHAPE_LENGTH)
    .replace(/[^\p{Lu}\p{N}\p{P}\p{Sc}\p{Sm}\s]/gu, 'a')
    .replace(/\p{Lu}/gu, 'A')
    .replace(/\p{N}/gu, '9')
    .replace(/\s/g, ' ');
  return text.length > MAX_SHAPE_LENGTH ? `${shape}…` : shape;
}
