import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { FabricError, type ComponentContext, type JsonObject } from 'heddle';
import { readTable, type Column } from 'heddle/table';
import { cellsOfRecords, parseDocument } from './records.ts';
import type { Source } from './source.ts';
import type { Cells } from './survey.ts';
import { typeOfCells } from './types.ts';

type Limits = ComponentContext['limits'];

const DELIMITERS = new Map(
  Object.entries({ comma: ',', semicolon: ';', tab: '\t', pipe: '|', space: ' ', none: '\x1f' }),
);

export async function cellsOfFile(source: Source, limits: Limits): Promise<Cells> {
  const file = { name: basename(source.path!), bytes: await bytesOf(source.path!, limits), limits };
  if (source.type === 'json') {
    const document = parseDocument(decode(file.bytes, source.encoding), file.name, source.records_path);
    return cellsOfRecords(document, source.records_path);
  }
  const format = source.type === 'xlsx' ? 'xlsx' : 'csv';
  const { type: _type, path: _path, ...options } = source as JsonObject;
  const typed = await readTable(format, { ...file, options });
  const text = typed.table.columns.map(({ name }) => name);
  const raw = await readTable(format, {
    ...file,
    options: { ...options, text, missing: [''], totals: 'keep' },
  });
  const columns = raw.table.columns.map((column) => ({ name: column.name, cells: cellsOf(column) }));
  const warnings = columns
    .filter(
      ({ cells }, at) =>
        typed.table.columns[at]?.type !== 'text' && cells.some(Boolean) && typeOfCells(cells) === 'varchar',
    )
    .map(
      ({ name }) =>
        `${JSON.stringify(name)} is kept as text: Trino cannot cast its numbers or dates as they are written.`,
    );
  if (raw.table.rowCount !== typed.table.rowCount || raw.settings.skip_lines !== undefined)
    warnings.push('The file has a row of totals or units, which the DAG would load as a record. Remove it.');
  return { columns, reading: readingOf(raw.settings), warnings: [...warnings, ...typed.warnings] };
}

function readingOf({ encoding, delimiter, header, sheet }: JsonObject): Cells['reading'] {
  return {
    ...(typeof encoding === 'string' && { encoding }),
    ...(typeof delimiter === 'string' && { delimiter: DELIMITERS.get(delimiter) ?? delimiter }),
    ...(typeof sheet === 'string' && { sheet }),
    header_line: header === 'none' ? 0 : parseInt(String(header ?? 1)),
  };
}

function cellsOf(column: Column): string[] {
  if (column.type === 'text') return Array.from(column.codes, (code) => column.dictionary[code] ?? '');
  return Array.from(column.values, (value) => (Number.isNaN(value) ? '' : String(value)));
}

async function bytesOf(path: string, limits: Limits): Promise<Uint8Array> {
  const loc = ['params', 'source', 'path'];
  const found = await stat(path).catch(() => undefined);
  if (!found?.isFile()) {
    const hint = 'Check the path. If only Airflow can reach the file, inspect a copy.';
    throw FabricError.of('params', {
      loc,
      type: 'file_not_found',
      msg: `There is no file ${JSON.stringify(path)}.`,
      hint,
    });
  }
  if (found.size > limits.input_bytes) {
    const msg = `The file has ${found.size} bytes, and the limit is ${limits.input_bytes}.`;
    throw FabricError.of('data', { loc, type: 'limit_exceeded', msg, hint: 'Inspect a part of it.' });
  }
  return readFile(path);
}

function decode(bytes: Uint8Array, encoding = 'utf-8'): string {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const msg = `The file cannot be read as ${encoding}.`;
    throw FabricError.of('params', { loc: ['params', 'source', 'encoding'], type: 'bad_encoding', msg });
  }
}
