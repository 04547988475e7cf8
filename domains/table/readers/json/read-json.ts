import { constants } from 'node:buffer';
import { FabricError, suggest, type JsonObject } from 'heddle';
import { CELL_OPTIONS, type CellOptions } from '../cells/cell-options.ts';
import { buildTypedTable } from '../cells/typed-cells.ts';
import { decodeText, ENCODING } from '../decode.ts';
import type { ReadFile, Reading, ReadTable } from '../formats.ts';
import { invalidOption, oneOf, parseOptions, refuseOptions, scalarText, type Chosen } from '../options.ts';
import { emptyFile } from '../refusals.ts';
import { quoted, Remarks } from '../remarks.ts';
import { flatten, isFields, type Fields, type Nested } from './nested.ts';
import { parseJson } from './parse.ts';
import { findTables, shapeOf, type Found, type Shaped } from './shapes.ts';

const LINES_OPTIONS = { encoding: ENCODING, ...CELL_OPTIONS };
const RECORDS_OPTIONS = {
  records: { takes: 'the keys that lead to the table, such as data.items', parse: scalarText },
  orient: oneOf('records, split, columns, index or values', {
    records: 'records',
    split: 'split',
    columns: 'columns',
    index: 'index',
    values: 'values',
  }),
  ...LINES_OPTIONS,
};

/** JSON that holds a table. Any other is handed over to the reader of plain JSON. */
export const readRecords: ReadTable = async (file) => {
  const options = parseOptions(RECORDS_OPTIONS, file.options, file.name);
  const remarks = new Remarks(file.name, 'record');
  const { text, encoding } = await textOf(file, options.encoding, remarks);
  const root = parseJson(text, file, remarks);
  const tables = chooseTables(root, file.name, options);
  const [table] = tables;
  if (!table || tables.length > 1) {
    const hint = adviceOn(root, tables, remarks);
    if (file.guessed && Object.keys(options).every((name) => name === 'encoding'))
      return { format: 'json', notes: hint ? [`Read as plain JSON. ${hint}`] : [] };
    const msg = table ? 'The JSON holds several tables.' : 'The JSON there is not a table of that shape.';
    throw FabricError.of('data', {
      type: 'not_a_table',
      file: file.name,
      msg,
      hint: hint ?? 'A table is a list of objects.',
    });
  }
  const records = table.path.join('.');
  const part = records ? `Only ${JSON.stringify(records)} was read` : 'Read';
  remarks.note(
    `${part} as a table. For the whole file as plain JSON, pass ${remarks.flag('format', 'json')}.`,
  );
  const places = table.rows.map((_, row) => row + 1);
  // No option can name an empty key. Such a table was the only one, and so is found again.
  const choice = table.path.includes('') ? {} : { ...(records && { records }), orient: table.orient };
  const settings = { encoding, ...choice };
  return readingOf(file, { ...table, places, settings }, options, remarks);
};

/** JSON Lines: one object a line. */
export const readLines: ReadTable = async (file) => {
  const options = parseOptions(LINES_OPTIONS, file.options, file.name);
  const remarks = new Remarks(file.name);
  const { text, encoding } = await textOf(file, options.encoding, remarks);
  const rows: Fields[] = [];
  const places: number[] = [];
  for (const [index, source] of text.split(/\r\n?|\n/).entries()) {
    if (source.trim() === '') continue;
    const line = index + 1;
    const row = parseJson(source, file, remarks, line);
    if (!isFields(row)) {
      const msg = `Line ${line} is not an object.`;
      throw FabricError.of('data', {
        type: 'not_a_table',
        file: file.name,
        line,
        msg,
        hint: 'Each line holds one record.',
      });
    }
    rows.push(row);
    places.push(line);
  }
  if (rows.every((row) => row.size === 0)) throw emptyFile(file.name, 'The records have no fields.');
  return readingOf(file, { names: [], rows, places, settings: { encoding } }, options, remarks);
};

async function textOf(
  file: ReadFile,
  chosen: string | undefined,
  remarks: Remarks,
): Promise<{ text: string; encoding: string }> {
  const { utf8, encoding } = await decodeText(file, chosen, remarks);
  if (utf8.length > constants.MAX_STRING_LENGTH) {
    const msg = `JSON of more than ${constants.MAX_STRING_LENGTH} bytes cannot be read.`;
    throw FabricError.of('data', {
      type: 'limit_exceeded',
      file: file.name,
      msg,
      hint: 'Save it as CSV or Parquet.',
    });
  }
  const text = utf8.toString();
  if (!/\S/.test(text)) throw emptyFile(file.name);
  return { text, encoding };
}

function chooseTables(
  root: Nested,
  file: string,
  { records, orient }: Chosen<typeof RECORDS_OPTIONS>,
): Found[] {
  if (records === undefined && orient === undefined) return findTables(root);
  const table = shapeOf(records ? follow(root, records, file) : root, orient);
  return table ? [{ ...table, path: records ? [records] : [] }] : [];
}

/** A key may hold a dot itself. */
function follow(root: Nested, path: string, file: string): Nested {
  let value = root;
  for (let rest = path; rest !== '';) {
    const members: Fields = Array.isArray(value)
      ? new Map(value.map((item, at) => [String(at), item]))
      : isFields(value)
        ? value
        : new Map();
    const keys = [...members.keys()];
    const key = members.has(rest) ? rest : keys.find((one) => rest.startsWith(`${one}.`));
    if (key === undefined)
      refuseOptions([invalidOption(file, 'records', path, suggest(rest.split('.')[0]!, keys))]);
    value = members.get(key!);
    rest = rest.slice(key!.length + 1);
  }
  return value;
}

function adviceOn(root: Nested, tables: readonly Found[], remarks: Remarks): string | undefined {
  const paths = tables.map(({ path }) => path.join('.'));
  if (paths.length > 1)
    return `It has the tables ${quoted(paths)}. To read one, pass ${remarks.flag('records', paths[0]!)}.`;
  const [first, ...others] = (['index', 'columns', 'values'] as const).filter((orient) =>
    shapeOf(root, orient),
  );
  if (!first) return undefined;
  return `To read it as a table, pass ${remarks.flag('orient', first)}${others.map((other) => ` (or ${other})`).join('')}.`;
}

function readingOf(
  file: ReadFile,
  { names, rows, places, settings }: Omit<Shaped, 'orient'> & { places: number[]; settings: JsonObject },
  options: CellOptions,
  remarks: Remarks,
): Reading {
  const flat = flatten(fieldsOf(names, rows), rows.length, file, remarks);
  const header = flat.map(({ name }) => name);
  const columns = flat.map(({ cells }) =>
    cells.map((cell) => (typeof cell === 'bigint' ? String(cell) : cell)),
  );
  const built = buildTypedTable({ file: file.name, header, columns, places }, options, remarks);
  return {
    type: 'dataframe',
    value: built.table,
    settings: { ...file.options, ...settings, ...built.settings },
    notes: remarks.notes,
    warnings: remarks.warnings,
  };
}

function* fieldsOf(names: readonly string[], rows: readonly Fields[]): Iterable<[number, string, Nested]> {
  for (const name of names) yield [0, name, null];
  for (const [row, fields] of rows.entries()) for (const [name, value] of fields) yield [row, name, value];
}
