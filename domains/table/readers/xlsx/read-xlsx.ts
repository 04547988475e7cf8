import { suggest } from 'heddle';
import { counted } from '../../frame/wording.ts';
import type { GridTable } from '../cells/build-table.ts';
import { CELL_OPTIONS } from '../cells/cell-options.ts';
import { buildTypedTable, Gap, type TypedCell } from '../cells/typed-cells.ts';
import { skipLines } from '../csv/csv-options.ts';
import type { ReadFile, ReadTable } from '../formats.ts';
import { invalidOption, parseOptions, refuseOptions, scalarText, type Option } from '../options.ts';
import { damagedFile, emptyFile } from '../refusals.ts';
import { listed, quoted, Remarks } from '../remarks.ts';
import { openArchive } from './archive.ts';
import { findLayout, remarkOnBlanks, usedColumns } from './layout.ts';
import { fillDown, type Span } from './merges.ts';
import { readSheet, type Sheet } from './sheet.ts';
import { readWorkbook, type SheetEntry, type Workbook } from './workbook.ts';

const header: Option<Span | 'none'> = {
  takes: 'the number of the row that names the columns, rows such as 3-4, or none',
  parse(given) {
    if (['none', 'false', '0'].includes(scalarText(given)?.toLowerCase() ?? '')) return 'none';
    const spans = skipLines.parse(given);
    return spans?.length === 1 ? spans[0] : undefined;
  },
};

const XLSX_OPTIONS = {
  sheet: { takes: "a sheet's name, or its number from 1", parse: scalarText },
  header,
  skip_lines: skipLines,
  ...CELL_OPTIONS,
};

const COVER_NAME =
  /^(cover( page| sheet)?|title( page)?|read ?me|about|info|notes|instructions|(table of )?contents)$/i;
const MAX_COVER_ROWS = 30;

export const readXlsx: ReadTable = (file) => {
  const options = parseOptions(XLSX_OPTIONS, file.options, file.name);
  const remarks = new Remarks(file.name, 'row');
  const { name, rows: all, merges } = openSheet(file, options.sheet, remarks);
  const rows = all.filter(
    ({ line }) => !options.skip_lines?.some(([first, last]) => line >= first && line <= last),
  );
  if (rows.length === 0) throw emptyFile(file.name, `The sheet ${JSON.stringify(name)} is empty.`);

  const layout = findLayout(file, { rows, merges }, options.header, remarks);
  const { body } = layout;
  remarkOnBlanks(layout, remarks);
  const merged = fillDown(body, merges, layout.columns[0]!);
  const columns = layout.columns.map((column) => body.map(({ cells }) => cells[column]));
  const grid = { file: file.name, header: layout.header, columns, places: body.map(({ line }) => line) };
  const built = buildTypedTable(grid, options, remarks);
  const { table, settings } = built;

  for (const [at, column] of table.columns.entries()) {
    if (merged.filled.has(layout.columns[at]!))
      remarks.note('merged cells were repeated in each of their rows.', column.name);
    if (merged.left.has(layout.columns[at]!))
      remarks.warn('a number merged over rows counts in the first, and is missing in the rest.', column.name);
  }
  remarkOnGaps(built, columns, remarks);
  const hidden = body.filter((row) => row.hidden).length;
  if (hidden > 0) remarks.note(`Kept ${counted(hidden, 'row')} that the sheet hides or filters out.`);
  return {
    type: 'dataframe',
    value: table,
    settings: { ...file.options, sheet: name, ...layout.settings, ...settings },
    notes: remarks.notes,
    warnings: remarks.warnings,
  };
};

function openSheet(file: ReadFile, chosen: string | undefined, remarks: Remarks): Sheet & { name: string } {
  try {
    const workbook = readWorkbook(openArchive(file));
    if (chosen !== undefined) {
      const entry = sheetNamed(workbook.sheets, chosen, file.name);
      return { name: entry.name, ...readSheet(workbook, entry) };
    }
    const sheet = firstWithData(workbook);
    if (!sheet) throw emptyFile(file.name, 'Every sheet of the workbook is empty.');
    const others = workbook.sheets.map(({ name }) => name).filter((name) => name !== sheet.name);
    if (others.length > 0)
      remarks.note(
        `Read the sheet ${JSON.stringify(sheet.name)}. The workbook also has ${quoted(others)}: for another, pass ${remarks.flag('sheet', 'NAME')}.`,
      );
    return sheet;
  } catch (error) {
    throw damagedFile(file.name, 'an Excel workbook', error);
  }
}

/** A name comes before a number, since sheets are often named after years. */
function sheetNamed(sheets: readonly SheetEntry[], chosen: string, file: string): SheetEntry {
  const fold = (name: string): string => name.trim().toLowerCase();
  const entry = sheets.find(({ name }) => fold(name) === fold(chosen)) ?? sheets[Number(chosen) - 1];
  if (!entry) {
    const hint = suggest(
      chosen,
      sheets.map(({ name }) => name),
    );
    refuseOptions([invalidOption(file, 'sheet', chosen, `There is no such sheet. ${hint ?? ''}`)]);
  }
  return entry!;
}

/** Hidden sheets and cover sheets are taken only for want of another. */
function firstWithData(workbook: Workbook): (Sheet & { name: string }) | undefined {
  let fallback;
  for (const entry of workbook.sheets.toSorted((a, b) => Number(a.hidden) - Number(b.hidden))) {
    if (entry.hidden && fallback) break;
    const sheet = { name: entry.name, ...readSheet(workbook, entry) };
    if (sheet.rows.length > 1 && !isCover(sheet)) return sheet;
    if (sheet.rows.length > 0) fallback ??= sheet;
  }
  return fallback;
}

/** One column of text, or a short list of facts such as "Prepared by: Finance". */
function isCover({ name, rows }: Sheet & { name: string }): boolean {
  const width = usedColumns(rows).length;
  if (width === 1 && rows.every(({ cells }) => cells.every((cell) => typeof cell === 'string'))) return true;
  if (width > 2 || rows.length > MAX_COVER_ROWS) return false;
  const facts = rows.filter(({ cells }) =>
    cells.some((cell) => typeof cell === 'string' && /:\s*$/.test(cell)),
  );
  return COVER_NAME.test(name.trim()) || facts.length * 2 >= rows.length;
}

function remarkOnGaps({ table, keeps }: GridTable, columns: readonly TypedCell[][], remarks: Remarks): void {
  for (const [at, { name }] of table.columns.entries()) {
    const gaps = columns[at]!.filter((_, row) => keeps(row)).filter((cell) => cell instanceof Gap);
    const errors = gaps.map(({ shown }) => shown).filter((shown) => !shown.startsWith('='));
    if (errors.length > 0)
      remarks.warn(
        `${counted(errors.length, 'error cell')} (${listed([...new Set(errors)])}) read as missing.`,
        name,
      );
    if (gaps.length > errors.length)
      remarks.warn(
        `${counted(gaps.length - errors.length, 'formula')} with no saved value read as missing. Open the workbook in a spreadsheet and save it.`,
        name,
      );
  }
}
