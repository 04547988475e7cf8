import type { JsonObject } from 'heddle';
import type { Column, TextColumn } from '../../frame/table.ts';
import { quoted, type Remarks } from '../remarks.ts';
import { parseBoolean } from './booleans.ts';
import type { CellOptions } from './cell-options.ts';
import { recode, spread, tidy, type Cells, type Texts, type Values } from './cells.ts';
import { parseDateText, type DateOrder, type DateText } from './date-text.ts';
import { areSeasons, customaryOrder, dependsOnOrder, fits, judgeDates, provenOrder } from './dates.ts';
import { parseEntries, type Entries } from './entries.ts';
import { areCodes, isMissingValue, isPlainlyMissing } from './missing.ts';
import { parseNumberText, type DecimalMark, type NumberText } from './number-text.ts';
import {
  areIds,
  DECIMAL_COMMA,
  dependsOnMark,
  isThinlyProven,
  judgeNumbers,
  provenMark,
  spellingNote,
  type MarkChoice,
} from './numbers.ts';
import { consensus, type Verdict } from './verdict.ts';

export interface Typing {
  options: CellOptions;
  /** Whether files like this one, such as those with semicolons, tend to have decimal commas. */
  commaIsUsual: boolean;
  remarks: Remarks;
}

/** What a column's own cells say, before the other columns are heard. */
type Draft =
  | ({ kind: 'plain' } & Values)
  | { kind: 'number'; entries: Entries<NumberText> }
  | { kind: 'date'; entries: Entries<DateText> }
  | { kind: 'boolean'; entries: Entries<number> }
  | { kind: 'text'; texts: Texts };

/** Types each column from all its cells. One that leaves its decimal mark or date order open follows the rest. */
export function typeColumns(
  names: readonly string[],
  cells: readonly Cells[],
  typing: Typing,
): { columns: Column[]; settings: JsonObject } {
  const drafts = cells.map((column, index) => draft(names[index]!, column, typing.options));
  const fileMark = consensus(drafts.map(markProvenBy));
  const fileOrder = consensus(
    drafts.map((one) => (one.kind === 'date' ? provenOrder(one.entries) : undefined)),
  );
  const marks: DecimalMark[] = [];
  const orders: (DateOrder | 'open')[] = [];

  const columns = drafts.map((one, index): Column => {
    const name = names[index]!;
    switch (one.kind) {
      case 'plain':
        if (one.mark) marks.push(one.mark);
        if (one.mark === 'comma') typing.remarks.note(spellingNote([DECIMAL_COMMA]), name);
        return { name, type: one.type, values: one.values };
      case 'number': {
        const choice = chooseMark(one.entries, fileMark, typing);
        if (dependsOnMark(one.entries)) marks.push(choice.mark);
        return settle(
          name,
          'number',
          one.entries.texts,
          judgeNumbers(one.entries, choice, typing.remarks),
          typing,
        );
      }
      case 'date': {
        const order = chooseOrder(one.entries, fileOrder, typing.options);
        if (dependsOnOrder(one.entries)) orders.push(order ?? 'open');
        const verdict = judgeDates(one.entries, order, Boolean(typing.options.date_order), typing.remarks);
        return settle(name, 'date', one.entries.texts, verdict, typing);
      }
      case 'boolean': {
        const { texts, parsed } = one.entries;
        remarkOnMarkers(name, texts, typing);
        return {
          name,
          type: 'boolean',
          values: spread(
            texts,
            parsed.map((value) => value ?? NaN),
          ),
        };
      }
      case 'text':
        return textColumn(name, one.texts, typing);
    }
  });
  const [decimal, order] = [consensus(marks), consensus(orders)];
  return {
    columns,
    settings: { ...(decimal && { decimal }), ...(order && order !== 'open' && { date_order: order }) },
  };
}

function draft(name: string, cells: Cells, options: CellOptions): Draft {
  if ('values' in cells) return { kind: 'plain', ...cells };
  const markers = options.missing && new Set(options.missing);
  const texts = recode(cells, (cell) => {
    const text = tidy(cell);
    return text === '' || markers?.has(text) ? undefined : text;
  });
  if (options.text?.includes(name) || texts.codes.length === 0) return { kind: 'text', texts };
  if (texts.dictionary.every((text) => !options.missing && isPlainlyMissing(text))) {
    return {
      kind: 'plain',
      type: 'number',
      values: new Float64Array(texts.codes.length).fill(NaN),
    };
  }

  const forced = options.numbers?.includes(name);
  const isMissing = (text: string): boolean => forced || (!options.missing && isMissingValue(text));
  const numbers = parseEntries(texts, parseNumberText, isMissing);
  if (numbers)
    return !forced && areIds(numbers) ? { kind: 'text', texts } : { kind: 'number', entries: numbers };
  if (forced)
    return { kind: 'number', entries: { texts, parsed: texts.dictionary.map(() => undefined), failed: [] } };
  const dates = parseEntries(texts, parseDateText, isMissing);
  if (dates && !areSeasons(dates)) return { kind: 'date', entries: dates };
  const booleans = parseEntries(texts, parseBoolean, isMissing);
  return booleans?.failed.length === 0 ? { kind: 'boolean', entries: booleans } : { kind: 'text', texts };
}

function markProvenBy(one: Draft): DecimalMark | undefined {
  if (one.kind === 'plain') return one.mark;
  return one.kind === 'number' && one.entries.failed.length === 0 ? provenMark(one.entries) : undefined;
}

function chooseMark(
  numbers: Entries<NumberText>,
  fileMark: DecimalMark | undefined,
  typing: Typing,
): MarkChoice {
  if (typing.options.decimal) return { mark: typing.options.decimal, basis: 'evidence' };
  const own = provenMark(numbers);
  const surprising = own === 'comma' && !typing.commaIsUsual;
  if (own) return { mark: own, basis: surprising && isThinlyProven(numbers) ? 'guess' : 'evidence' };
  // Where points are the custom, another column's `1,2` may be a list.
  if (fileMark)
    return { mark: fileMark, basis: fileMark === 'comma' && !typing.commaIsUsual ? 'guess' : 'evidence' };
  if (!typing.commaIsUsual) return { mark: 'point', basis: 'custom' };
  // Whichever separator the column uses is more often a decimal mark than not.
  const commas = numbers.parsed.some((number) => number?.figure.includes(','));
  return { mark: commas ? 'comma' : 'point', basis: 'guess' };
}

function chooseOrder(
  dates: Entries<DateText>,
  fileOrder: DateOrder | undefined,
  options: CellOptions,
): DateOrder | undefined {
  const shared = fileOrder && fits(dates, fileOrder) ? fileOrder : undefined;
  return options.date_order ?? provenOrder(dates) ?? shared ?? customaryOrder(dates);
}

function settle(
  name: string,
  type: 'number' | 'date',
  texts: Texts,
  verdict: Verdict,
  typing: Typing,
): Column {
  const { remarks } = typing;
  if (verdict.kind === 'values') {
    for (const note of verdict.notes) remarks.note(note, name);
    for (const warning of verdict.warnings) remarks.warn(warning, name);
    if (typing.options.numbers?.includes(name)) remarkOnCoercion(name, texts, verdict.entries, remarks);
    else remarkOnMarkers(name, texts, typing);
    return { name, type, values: spread(texts, verdict.entries) };
  }
  const row = texts.codes.indexOf(verdict.code) + 1;
  const remedy =
    type === 'number' ? ` To read such cells as missing, pass ${remarks.flag('numbers', name)}.` : '';
  const cause = verdict.hint ?? `Row ${row} is not a ${type}, though most rows are.${remedy}`;
  remarks.warn(`kept as text. ${cause}`, name);
  const stray = { row, value: texts.dictionary[verdict.code]!, expected: type };
  return {
    ...textColumn(name, texts, typing),
    stray: { ...stray, ...(verdict.hint && { hint: verdict.hint }) },
  };
}

function remarkOnMarkers(name: string, { dictionary }: Texts, { remarks }: Typing): void {
  const markers = dictionary.filter((text) => !isPlainlyMissing(text) && isMissingValue(text));
  if (markers.length > 0) remarks.note(`${quoted(markers)} read as missing.`, name);
}

function remarkOnCoercion(
  name: string,
  { codes }: Texts,
  entries: ArrayLike<number>,
  remarks: Remarks,
): void {
  const lost = codes.filter((code) => code >= 0 && Number.isNaN(entries[code])).length;
  if (lost > 0) remarks.note(`cells that are not numbers (${lost}) read as missing.`, name);
}

function textColumn(name: string, texts: Texts, { options, remarks }: Typing): TextColumn {
  const found = options.missing ? [] : texts.dictionary.filter(isPlainlyMissing);
  const keepsNa = found.includes('NA') && areCodes(texts.dictionary);
  const markers = found.filter((text) => !(keepsNa && text === 'NA'));
  if (keepsNa)
    remarks.note(`"NA" kept as a code. If it means missing, pass ${remarks.flag('missing', 'NA')}.`, name);
  else if (markers.includes('NA'))
    remarks.note(`"NA" read as missing. If it is a value, pass ${remarks.flag('missing', '')}.`, name);
  // ="06075" is how exports keep a spreadsheet from dropping the zeros.
  const unwrap = (text: string): string =>
    text.startsWith('="') ? text.replace(/^="([^"]*)"$/, '$1') : text;
  return {
    name,
    type: 'text',
    ...recode(texts, (text) => (markers.includes(text) ? undefined : unwrap(text) || undefined)),
  };
}
