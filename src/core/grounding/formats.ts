import { FabricError } from '../errors/fabric-error.ts';
import { suggest } from '../errors/suggest.ts';
import { isList, isObject, type Json, type Key } from '../values/json.ts';
import { compact, fixed, probability, shift, significant, withSeparators } from './decimal.ts';

const NUMBER_FORMATS = ['round', 'percent', 'p', 'compact', 'abs', 'change'] as const;
const FORMATS = [...NUMBER_FORMATS, 'plain', 'date', 'list', 'table', 'label', 'short', 'code'] as const;
const MAX_PLACES = 15;
const SHORT_LENGTH = 2000;
const MONTHS = 'January February March April May June July August September October November December';
const ISO_DATE = /^(\d{4})-(0[1-9]|1[0-2])(?:-(\d\d)(?:[T ](\d\d:\d\d[\d:.]*(?:Z|[+-][\d:]+)?))?)?$/;

type FormatName = (typeof FORMATS)[number];

/** A chain of formats. Their order does not matter. */
export interface Format {
  names: ReadonlySet<FormatName>;
  places?: number | undefined;
}

export interface FormatFault {
  msg: string;
  hint?: string | undefined;
}

export const NO_FORMAT: Format = { names: new Set() };

/** A value as plain text. `keys` lead to it, and tell a year or an id from a quantity. */
export function formatValue(value: Json, format = '', keys: readonly Key[] = []): string {
  const parsed = parseFormat(format);
  if ('msg' in parsed) throw FabricError.of('usage', { type: 'bad_format', ...parsed });
  return show(value, parsed, keys);
}

export function parseFormat(text: string): Format | FormatFault {
  const names = new Set<FormatName>();
  let places: number | undefined;
  for (const part of text.split('|').map((piece) => piece.trim())) {
    if (part === '') continue;
    const [, typed = part, digits] = /^([a-z]+)(?:[\s:(]+(\d+)\)?)?$/.exec(part.toLowerCase()) ?? [];
    const name = FORMATS.find((known) => known === typed);
    if (!name) return { msg: `There is no format "${part}".`, hint: suggest(typed, FORMATS) };
    if (digits && !['round', 'percent', 'compact'].includes(name))
      return { msg: `The format "${name}" takes no number.`, hint: `Write "${name} | round:${digits}".` };
    if (Number(digits) > MAX_PLACES) return { msg: `At most ${MAX_PLACES} decimal places can be shown.` };
    names.add(name);
    places = digits ? Number(digits) : places;
  }
  const rivals = (['percent', 'p', 'compact', 'date'] as const).filter((name) => names.has(name));
  if (rivals.length > 1) return { msg: `The formats ${rivals.join(' and ')} do not combine.` };
  return { names, places: places ?? (names.has('round') ? 0 : undefined) };
}

/** Why a format cannot show a single value, if it cannot. */
export function misfit(value: Json, { names }: Format): string | undefined {
  if (value === null) return undefined;
  const numeric = NUMBER_FORMATS.find((name) => names.has(name));
  if (numeric && typeof value !== 'number') return `The format "${numeric}" needs a number.`;
  if (names.has('date') && !isDate(value)) return 'The format "date" needs a date.';
  if (names.has('p') && (Number(value) < 0 || Number(value) > 1))
    return 'The format "p" needs a probability.';
  return undefined;
}

export function show(value: Json, format: Format, keys: readonly Key[]): string {
  if (value === null || Number.isNaN(value)) return 'not available';
  if (typeof value === 'number') return showNumber(value, format, keys);
  if (typeof value === 'string') return showText(value, format);
  if (isList(value)) {
    const items = value.map((item, index) => separator(index, value.length) + show(item, format, keys));
    return items.join('') || 'none';
  }
  if (!isObject(value)) return String(value);
  const fields = Object.entries(value).map(([key, item]) => `${key}: ${show(item, format, [...keys, key])}`);
  return fields.join(', ') || 'none';
}

/** What goes before an item of "a, b and c". */
export function separator(index: number, length: number): string {
  if (index === 0) return '';
  return index === length - 1 ? ' and ' : ', ';
}

export function isDate(value: Json): boolean {
  return typeof value === 'string' && ISO_DATE.test(value);
}

/** Cuts between words where it can, and never inside a number. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  const space = text.lastIndexOf(' ', length);
  const kept = text.slice(0, space > length / 2 ? space : length);
  return `${space > length / 2 ? kept : kept.replace(/[\d.,\ud800-\udbff]+$/, '')}…`;
}

function showNumber(value: number, format: Format, keys: readonly Key[]): string {
  const { names } = format;
  const unsigned = showSize(Math.abs(value), format, keys);
  if (names.has('change')) return value === 0 ? 'unchanged' : `${value > 0 ? 'up' : 'down'} ${unsigned}`;
  return value < 0 && !names.has('abs') ? `-${unsigned}` : unsigned;
}

function showSize(size: number, { names, places }: Format, keys: readonly Key[]): string {
  if (size === Infinity) return '∞';
  if (names.has('p')) return probability(size);
  if (names.has('compact')) return compact(size, places);
  const scaled = names.has('percent') ? shift(size, 2) : size;
  const digits = places === undefined ? significant(scaled) : fixed(scaled, places);
  const grouped = names.has('plain') || isYearOrId(size, keys) ? digits : withSeparators(digits);
  return names.has('percent') ? `${grouped}%` : grouped;
}

function isYearOrId(value: number, keys: readonly Key[]): boolean {
  // The minimum of a column of years is a year; their count is not.
  const name = keys.findLast(
    (key) => !/^(\d+|min|max|mean|median|q1|q3|first|last|value)$/.test(String(key)),
  );
  const words = String(name ?? '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase();
  if (/(^|[\W_])(per|n|count|total|sum)([\W_]|$)/.test(words)) return false;
  if (/(^|[\W_])(year|years|yr|fy)([\W_]|$)/.test(words)) return value < 3000;
  return Number.isInteger(value) && /(^|[\W_])(ids?|zip|zipcode|postcode|code|sku|seed)$/.test(words);
}

function showText(text: string, { names }: Format): string {
  if (text.trim() === '') return '(blank)';
  const [, year, month, day, time] = (names.has('date') && ISO_DATE.exec(text)) || [];
  if (!year) return names.has('short') ? shorten(text, SHORT_LENGTH) : text;
  const date = [day && Number(day), MONTHS.split(' ')[Number(month) - 1], year].filter(Boolean).join(' ');
  return time && /[1-9]/.test(time) ? `${date}, ${time.replace(/(\.0+)?Z$/, ' UTC')}` : date;
}
