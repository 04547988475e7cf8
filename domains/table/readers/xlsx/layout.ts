import type { JsonObject } from 'heddle';
import { counted } from '../../frame/wording.ts';
import { findHeading } from '../cells/heading.ts';
import { isFootnote } from '../cells/row.ts';
import { shownText } from '../cells/typed-cells.ts';
import type { ReadFile } from '../formats.ts';
import { invalidOption, refuseOptions } from '../options.ts';
import { checkCellCount } from '../refusals.ts';
import type { Remarks } from '../remarks.ts';
import { filledCount, findStackedHeader, joinHeader, type Span } from './merges.ts';
import type { Sheet, SheetRow } from './sheet.ts';

/** Where a sheet's table is. */
export interface Layout {
  header: string[] | undefined;
  /** The sheet's columns that hold anything. */
  columns: number[];
  body: SheetRow[];
  settings: JsonObject;
}

interface Top {
  span: Span | undefined;
  firstLine: number;
  unitsLine?: number | undefined;
}

const SAMPLED_ROWS = 200;
const SPARSE_FROM = 1024;

export function findLayout(
  file: ReadFile,
  sheet: Sheet,
  chosen: Span | 'none' | undefined,
  remarks: Remarks,
): Layout {
  checkCellCount(file, sheet.rows.length * usedColumns(sheet.rows).length);
  if (typeof chosen === 'object' && !chosen.every((end) => sheet.rows.some(({ line }) => line === end)))
    refuseOptions([
      invalidOption(file.name, 'header', file.options.header!, 'That row is blank, skipped or past the end.'),
    ]);
  const { span, firstLine, unitsLine } = findTop(sheet, chosen, remarks);
  const heading = sheet.rows.filter(({ line }) => span && line >= span[0] && line <= span[1]);
  const below = sheet.rows.filter(({ line }) => line >= firstLine);
  const isWide = usedColumns([...heading, ...below]).length > 1;
  const rows = isWide ? withoutFootnotes(below, remarks) : below;
  const columns = usedColumns([...heading, ...rows]);
  const skipped = [file.options.skip_lines ?? [], unitsLine ?? []].flat().join(',');
  return {
    header: span && joinHeader(sheet, span, columns),
    columns,
    body: withoutRepeats(rows, heading.at(-1), remarks),
    settings: {
      header: span ? (span[0] === span[1] ? span[0] : span.join('-')) : 'none',
      ...(skipped && { skip_lines: skipped }),
    },
  };
}

function findTop(sheet: Sheet, chosen: Span | 'none' | undefined, remarks: Remarks): Top {
  if (typeof chosen === 'object') return { span: chosen, firstLine: chosen[1] + 1 };
  const stacked = chosen ? undefined : findStackedHeader(sheet);
  if (stacked) return stackedTop(sheet, stacked, remarks);
  const sample = sheet.rows.slice(0, SAMPLED_ROWS);
  const columns = usedColumns(sample);
  const rows = sample.map(({ line, cells }, at) => ({
    line,
    cells: columns.map((column) => shownText(cells[column])),
    afterBlank: line > (sample[at - 1]?.line ?? 0) + 1,
  }));
  const { header, firstLine, unitsLine } = findHeading(rows, chosen, remarks);
  return { span: header && [header.line, header.line], firstLine, unitsLine };
}

/** The names of groups are put before those of columns only if these cannot stand alone. */
function stackedTop({ rows }: Sheet, [first, last]: Span, remarks: Remarks): Top {
  const below = rows.filter(({ line }) => line >= last).slice(0, SAMPLED_ROWS);
  const names = usedColumns(below).map((column) => shownText(below[0]!.cells[column]));
  const above = rows.filter(({ line }) => line < first).map(({ line }) => line);
  if (above.length > 0) remarks.note(`Left out text above the table, on ${remarks.places(above)}.`);
  if (names.every(Boolean) && new Set(names).size === names.length) {
    const flag = remarks.flag('header', `${first}-${last}`);
    remarks.note(
      `Left out the names of groups above row ${last}. To join them to the columns' names, pass ${flag}.`,
    );
    return { span: [last, last], firstLine: last + 1 };
  }
  remarks.note(
    `Rows ${first} to ${last} were joined into one header. For one row alone, pass ${remarks.flag('header', last)}.`,
  );
  return { span: [first, last], firstLine: last + 1 };
}

export function usedColumns(rows: readonly SheetRow[]): number[] {
  const used = new Set<number>();
  for (const { cells } of rows) {
    // forEach steps over every hole, and a row may hold only a cell in the last of 16,384 columns.
    if (cells.length > SPARSE_FROM) for (const column of Object.keys(cells)) used.add(Number(column));
    else cells.forEach((_, column) => used.add(column));
  }
  return [...used].sort((a, b) => a - b);
}

function withoutFootnotes(rows: SheetRow[], remarks: Remarks): SheetRow[] {
  const loneTail = rows.findLastIndex((row) => filledCount(row) > 1) + 1;
  const start = rows.findIndex(
    ({ line, cells }, at) =>
      at > 0 && at >= loneTail && isFootnote(shownText(cells.at(-1)), line > rows[at - 1]!.line + 1),
  );
  if (start < 0) return rows;
  remarks.note(
    `Left out text below the table, on ${remarks.places(rows.slice(start).map(({ line }) => line))}.`,
  );
  return rows.slice(0, start);
}

function withoutRepeats(rows: SheetRow[], header: SheetRow | undefined, remarks: Remarks): SheetRow[] {
  if (!header || filledCount(header) < 2) return rows;
  const isRepeat = ({ cells }: SheetRow): boolean =>
    header.cells.every((name, column) => cells[column] === name);
  const repeats = rows.filter(isRepeat).map(({ line }) => line);
  if (repeats.length === 0) return rows;
  remarks.note(`Left out a repeat of the header, on ${remarks.places(repeats)}.`);
  return rows.filter((row) => !isRepeat(row));
}

/** Blank rows inside the table. Below them may begin another table, which is worth a warning. */
export function remarkOnBlanks({ body, columns }: Layout, remarks: Remarks): void {
  const resumed = body.filter(({ line }, at) => at > 0 && line > body[at - 1]!.line + 1);
  if (resumed.length === 0) return;
  remarks.note(`Left out ${counted(resumed.length, 'gap')} between rows.`);
  const hasNumbers = ({ cells }: SheetRow): boolean => cells.some((cell) => typeof cell === 'number');
  const stranger = hasNumbers(body[0]!) && columns.length > 1 && resumed.find((row) => !hasNumbers(row));
  if (!stranger) return;
  const flag = remarks.flag('skip_lines', `${stranger.line}-${body.at(-1)!.line}`);
  remarks.warn(`Another table may begin on row ${stranger.line}. To leave it out, pass ${flag}.`);
}
