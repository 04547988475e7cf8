import type { Claim } from '../contracts/answer.ts';
import { isList, isObject, own, valueAt, type Json, type Key } from '../values/json.ts';
import { misfit, NO_FORMAT, separator, shorten, show, type Format, type FormatFault } from './formats.ts';
import { escapeCell, escapeMarkdown, withoutControls } from './markdown.ts';
import { findNumerals, holdsNumeral } from './numerals.ts';
import { cite, targetOf } from './references.ts';
import { provenance, type Target } from './resolve.ts';
import { isScalar, keyColumns } from './rows.ts';

const MAX_ROWS = 100;
const MAX_COLUMNS = 20;
const MAX_CELL_LENGTH = 200;

/** A run of the finished answer's Markdown. */
export interface Piece {
  text: string;
  claim?: Omit<Claim, 'text' | 'start' | 'end'>;
}

/** What takes a reference's place. `ref` is the reference as written. */
export function fill(target: Target, format: Format, ref: string): Piece[] | FormatFault {
  const { id, keys, value } = target;
  if (format.names.has('label')) {
    if (typeof keys.at(-1) === 'string') return [labelPiece(target, keys)];
    return { msg: 'A position has no label.', hint: 'Go on to the cell that names the row.' };
  }
  if (format.names.has('code')) {
    if (typeof value === 'string') return codePieces(target, value, ref);
    return { msg: 'The format "code" needs a text.', hint: 'Leave the format out.' };
  }
  if (format.names.has('table')) {
    if (!isScalar(value)) return tablePieces(target, format);
    return { msg: 'The format "table" needs a table, a list or a record.', hint: `Write ${cite(id, keys)}.` };
  }
  if (isObject(value) || (isList(value) && !value.every(isScalar))) {
    const example = cite(id, [...keys, isList(value) ? 0 : (Object.keys(value)[0] ?? 'key')]);
    const hint = `Go on to one value, as in ${example}, or write ${cite(id, keys, 'table')}.`;
    return { msg: 'This holds several values.', hint };
  }
  const fault = (isList(value) ? value : [value]).map((item) => misfit(item, format)).find(Boolean);
  if (fault) return { msg: fault, hint: 'Leave the format out.' };
  if (!isList(value)) return [valuePiece(target, keys, value, format, ref)];
  if (value.length === 0) return [{ text: 'none' }];
  return value.flatMap((item, index) => [
    { text: separator(index, value.length) },
    valuePiece(target, [...keys, index], item, format, `${ref}[${index}]`),
  ]);
}

/** A text that holds a number is a claim too, so that it shows whether it was computed or quoted. */
function valuePiece(target: Target, keys: readonly Key[], value: Json, format: Format, ref?: string): Piece {
  const text = escapeMarkdown(show(value, format, keys));
  const isClaim = typeof value === 'string' ? holdsNumeral(value) : Number.isFinite(value);
  if (!isClaim) return { text };
  const { basis, path, at } = provenance(target.source, keys);
  const isNumeral = typeof value === 'string' && keys.length === 3 && keys[1] === target.source.numerals;
  const exact = isNumeral ? (findNumerals(value)[0]?.value ?? value) : value;
  return { text, claim: { value: exact, basis, ref: ref ?? targetOf(target.id, keys), path, at } };
}

/** A text with its lines and spaces, in a fence that nothing inside can close. */
function codePieces(target: Target, code: string, ref: string): Piece[] {
  const text = withoutControls(code).replace(/\n$/, '');
  const runs = text.match(/`+/g) ?? [];
  const fence = '`'.repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), 3));
  const piece = { ...valuePiece(target, target.keys, code, NO_FORMAT, ref), text };
  return [{ text: `${fence}\n` }, piece, { text: `\n${fence}` }];
}

/** A key is a name, unless a model or an outside service chose it. */
function labelPiece({ id, source }: Target, keys: readonly Key[]): Piece {
  const name = String(keys.at(-1));
  const text = escapeMarkdown(shorten(show(name, NO_FORMAT, []), MAX_CELL_LENGTH));
  const { basis, path } = provenance(source, keys);
  if (basis === 'computed' || !holdsNumeral(name)) return { text };
  return { text, claim: { value: name, basis, ref: targetOf(id, keys), path } };
}

function tablePieces(target: Target, format: Format): Piece[] {
  const { value, keys, table } = target;
  const all: [Key, Json][] = isList(value) ? [...value.entries()] : Object.entries(value ?? {});
  if (all.length === 0) return [{ text: 'No rows.' }];
  const rows = all.slice(0, MAX_ROWS);
  const ofRecords = rows.every(([, row]) => isObject(row) && Object.keys(row).length > 0);
  const fields = ofRecords ? [...new Set(rows.flatMap(([, row]) => Object.keys(row ?? {})))] : [];
  const names = table?.columns.map(({ name }) => name) ?? fields;
  const columns: Key[][] = ofRecords ? names.slice(0, MAX_COLUMNS).map((name) => [name]) : [[]];
  const naming = isList(value) ? keyColumns(value, table?.keys) : [];

  const firstWith = ([name]: Key[]): Key =>
    rows.find(([, row]) => isObject(row) && own(row, String(name)) !== undefined)?.[0] ?? 0;
  const header = columns.map((column) =>
    ofRecords ? labelPiece(target, [...keys, firstWith(column), ...column]) : { text: 'value' },
  );
  const rule = columns.map((column) => ({
    text: rows.some(([, row]) => typeof valueAt(row, column) === 'number') ? '---:' : '---',
  }));
  const body = rows.map(([key, row]) => [
    ...(isList(value) ? [] : [labelPiece(target, [...keys, key])]),
    ...columns.map((column) => {
      const isName = naming.includes(String(column[0]));
      return cellPiece(
        target,
        [...keys, key, ...column],
        valueAt(row, column) ?? null,
        isName ? PLAIN : format,
      );
    }),
  ]);
  const lines = isList(value)
    ? [header, rule]
    : [
        [{ text: '' }, ...header],
        [{ text: '---' }, ...rule],
      ];
  return [
    ...[...lines, ...body].flatMap(rowPieces),
    ...cutNote(target, rows.length, table?.total_rows ?? all.length, 'rows'),
    ...(ofRecords ? cutNote(target, columns.length, names.length, 'columns') : []),
  ];
}

const PLAIN: Format = { names: new Set(['plain']) };

function cellPiece(target: Target, keys: readonly Key[], value: Json, format: Format): Piece {
  if (value === null) return { text: 'n/a' };
  const piece = valuePiece(target, keys, value, misfit(value, format) ? NO_FORMAT : format);
  const text = shorten(piece.text, MAX_CELL_LENGTH);
  if (isScalar(value) || !holdsNumeral(text)) return { ...piece, text };
  return { text, claim: { value, ref: targetOf(target.id, keys), ...provenance(target.source, keys) } };
}

function rowPieces(cells: readonly Piece[], row: number): Piece[] {
  const escaped = cells.flatMap((cell) => [
    { text: ' ' },
    { ...cell, text: escapeCell(cell.text) },
    { text: ' |' },
  ]);
  return [{ text: row === 0 ? '|' : '\n|' }, ...escaped];
}

function cutNote({ id, keys, source }: Target, shown: number, total: number, unit: string): Piece[] {
  if (shown >= total) return [];
  const { basis, path } = provenance(source, keys);
  const count = (value: number): Piece => ({
    text: show(value, NO_FORMAT, []),
    claim: { value, basis, ref: targetOf(id, keys), path },
  });
  return [{ text: '\n\nShowing ' }, count(shown), { text: ' of ' }, count(total), { text: ` ${unit}.` }];
}
