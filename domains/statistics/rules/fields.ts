import type { ColumnProfile, Profile } from 'heddle';
import { type Column, spellColumn, type Table } from 'heddle/table';
import { stem, wordsOf } from './words/tokens.ts';
import { unitSpellings } from './words/vocabulary.ts';

/** A column, as questions speak of it. */
export interface Field extends ColumnProfile {
  /** The words of its name, without the unit. */
  words: string[];
  /** Ways to write its unit, if the name gives one. */
  units: string[];
  /** The texts that it holds, unless there are too many to search. */
  texts: readonly string[];
  isWhole: boolean;
  isId: boolean;
  /** Whether it counts rare things, such as medals: mostly 0, sometimes 1, now and then more. */
  isTally?: boolean;
  /** Whether it is a cost, a budget or an actual in a table of accounts, where such figures add up. */
  isBooked?: boolean;
  /** Set on a period of a date column, which is no column of the table: the expression that gives it. */
  formula?: string;
  /** How the objective speaks of such a period: `month of order_date`. */
  label?: string;
}

/** The table that a question is about. */
export interface Subject {
  input: string;
  file: string | undefined;
  rows: number;
  fields: Field[];
  columns: readonly Column[];
}

/** The most levels that `anova` takes. */
export const MAX_FACTOR_LEVELS = 30;
const MAX_SEARCHED_TEXTS = 20_000;
const ID_WORDS = ['id', 'uuid', 'guid', 'index', 'zip', 'zipcode', 'postcode', 'phone', 'sku'];
const COUNT_WORDS = ['quantity', 'qty', 'count', 'units', 'orders', 'visits', 'clicks'];
const MONEY_WORDS = [
  'sales',
  'revenue',
  'amount',
  'profit',
  'spend',
  'total',
  'volume',
  'expenses',
  'turnover',
];
const PRICE_WORDS = 'price cost salary wage pay income fee fare tip bill value budget balance'.split(' ');
const GOOD_WORDS = ['sales', 'revenue', 'profit', 'rating', 'quantity', 'qty', 'units', 'orders'];
const BAD_WORDS = ['cost', 'price', 'tax', 'lost', 'returned', 'cancelled', 'rank', 'risk'];
const RATE_WORDS = ['rate', 'per', 'avg', 'average', 'mean', 'ratio', 'margin', 'price', 'cost'];
/** A name such as "Cost", "Q1 Budget" or "Actual FY25", with nothing that would make it a rate. */
const ACCOUNT =
  /^((q\d|h\d|fy\d*|ytd|\d{4}) )*(cost|cogs|opex|capex|budget|actual)s?( (q\d|h\d|fy\d*|ytd|\d{4}))*$/;

export function subjectOf(input: string, file: string | undefined, profile: Profile, table: Table): Subject {
  const fields = withBooked((profile.columns ?? []).map((column) => fieldOf(column, table)));
  return { input, file, rows: table.rowCount, fields, columns: table.columns };
}

/** Beside a price, a cost is likelier that of one unit. Alone, it may be either. */
function withBooked(fields: Field[]): Field[] {
  const numbers = fields.filter(isMeasure);
  const accounts = numbers.filter(({ words }) => ACCOUNT.test(words.join(' ')));
  const isLedger =
    numbers.some((field) => hasWord(field, ['revenue', 'sales', 'turnover'])) ||
    ['budget', 'actual'].every((word) => accounts.some((field) => hasWord(field, [word])));
  if (!isLedger || numbers.some((field) => hasWord(field, ['price']))) return fields;
  return fields.map((field) => (accounts.includes(field) ? { ...field, isBooked: true } : field));
}

function fieldOf(profile: ColumnProfile, table: Table): Field {
  const column = table.columns.find(({ name }) => name === profile.name);
  const { words, units } = splitName(profile.name);
  const texts = column?.type === 'text' ? column.dictionary : [];
  const isWhole =
    column?.type === 'number' &&
    column.values.every((value) => Number.isNaN(value) || Number.isInteger(value));
  const last = words.at(-1) ?? '';
  const isUnique = (profile.distinct ?? table.rowCount) === table.rowCount;
  const isNamedId = last === 'index' ? words.length === 1 : ID_WORDS.includes(last);
  const isSerial = isUnique && /^(no|number|key|code|row|rownames|unnamed)$/.test(last);
  const isId = (isWhole || profile.type === 'text') && (isNamedId || isSerial);
  return {
    ...profile,
    // Whether an id names the rows turns on its exact count, which a profile may lack.
    ...(isId && column && { distinct: profile.distinct ?? distinctIn(column) }),
    words,
    units,
    texts: texts.length > MAX_SEARCHED_TEXTS ? [] : texts,
    isWhole,
    isId,
    isTally: isWhole && units.length === 0 && profile.min === 0 && countsRareThings(column.values),
  };
}

function countsRareThings(values: Float64Array): boolean {
  const zeros = values.reduce((count, value) => count + Number(value === 0), 0);
  return zeros > values.length / 2 && values.includes(1) && values.includes(2);
}

function distinctIn(column: Column): number {
  if (column.type === 'text') return column.dictionary.length;
  // A Set of a million ids takes ten times as long as sorting them.
  const sorted = column.values.toSorted();
  let count = 0;
  for (let row = 0; row < sorted.length; row++) {
    if (sorted[row] !== sorted[row - 1]) count++;
    // Sorting puts NaN last, and it counts once.
    if (Number.isNaN(sorted[row])) break;
  }
  return count;
}

export function nameWords(name: string): string[] {
  const spaced = name.replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, ' ');
  return wordsOf(spaced).filter((word) => /[\p{L}\p{N}%]/u.test(word));
}

function splitName(name: string): Pick<Field, 'words' | 'units'> {
  const [, before, bracketed] = /^(.+?)[([]([^()[\]]+)[)\]]$/.exec(name) ?? [];
  if (before && bracketed) {
    const unit = wordsOf(bracketed).join(' ');
    return { words: nameWords(before), units: [unit, ...unitSpellings(unit)] };
  }
  const words = nameWords(name);
  const units = words.length > 1 ? unitSpellings(words.at(-1)!) : [];
  return { words: units.length > 0 ? words.slice(0, -1) : words, units };
}

export function hasWord({ words }: Field, wanted: readonly string[]): boolean {
  return words.some((word) => wanted.some((other) => stem(other) === stem(word)));
}

export function isNumber(field: Field): boolean {
  return field.type === 'number';
}

export function isYear(field: Field): boolean {
  return field.isWhole && ['year', 'yr'].some((word) => field.words.includes(word));
}

export function isTime(field: Field): boolean {
  return field.type === 'date' || isYear(field);
}

/** A number that is worth averaging. */
export function isMeasure(field: Field): boolean {
  return isNumber(field) && !field.isId && !isYear(field);
}

/** Whether it splits the rows into few enough groups to compare. */
export function isFactor(field: Field): boolean {
  if (isNumber(field) && !field.isWhole && !field.levels) return false;
  return field.type !== 'date' && (field.distinct ?? Infinity) <= MAX_FACTOR_LEVELS;
}

/** Whether each cell counts things, so that "how many" asks for its total. */
export function isQuantity(field: Field): boolean {
  const isPlural = /[^su]s$/.test(field.words.at(-1) ?? '');
  return isMeasure(field) && field.isWhole && ((isPlural && !field.levels) || hasWord(field, COUNT_WORDS));
}

/** Whether its total means more than its mean, for a question that names neither. */
export function isAdditive(field: Field): boolean {
  if (field.isBooked) return true;
  const isAmount = field.isTally || hasWord(field, [...COUNT_WORDS, ...MONEY_WORDS]);
  return isAmount && !hasWord(field, RATE_WORDS);
}

export function isMoney(field: Field): boolean {
  return hasWord(field, [...MONEY_WORDS, ...PRICE_WORDS]) && !hasWord(field, COUNT_WORDS);
}

/** Whether more of it is plainly better, so that "best" means highest. */
export function isGood(field: Field): boolean {
  return hasWord(field, GOOD_WORDS) && !hasWord(field, BAD_WORDS);
}

/** The level that means yes, if the column holds only yes and no. */
export function yesLevel({ type, texts }: Field): string | undefined {
  if (type === 'boolean') return 'true';
  const isFlag = texts.length === 2 && texts.some((text) => /^(no?|false)$/i.test(text));
  return isFlag ? texts.find((text) => /^(y|yes|true)$/i.test(text)) : undefined;
}

/** The value whose chance a model gives, if the column holds just two: yes, 1, or the later in order. */
export function successOf(field: Field): string | undefined {
  if (field.distinct !== 2 || field.type === 'date') return undefined;
  if (isNumber(field)) return field.min === 0 && field.max === 1 ? '1' : undefined;
  return yesLevel(field) ?? field.texts.toSorted().at(-1);
}

/** The column in an expression. */
export function col({ name, formula }: Field): string {
  return formula ?? spellColumn(name);
}
