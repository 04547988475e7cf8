import type { Buffer } from 'node:buffer';
import { FabricError, type JsonObject } from 'heddle';
import { buildTable } from '../cells/build-table.ts';
import { findHeading, type Heading } from '../cells/heading.ts';
import { decodeText } from '../decode.ts';
import { JSON_START, type ReadTable } from '../formats.ts';
import { invalidOption, parseOptions, refuseOptions } from '../options.ts';
import { emptyFile } from '../refusals.ts';
import { Remarks } from '../remarks.ts';
import { findBody, quoteProblem } from './body.ts';
import { CellCollection } from './collect.ts';
import { CSV_OPTIONS, delimiterName, isDelimiter, type CsvOptions, type LineRange } from './csv-options.ts';
import { detectDelimiter } from './delimiter.ts';
import { unguardFormulas } from './formula-guards.ts';
import { sampleRows } from './sample.ts';
import { Scanner, type Source } from './scanner.ts';

const OTHER_FORMATS = [
  [JSON_START, 'JSON'],
  [/^\s*<(?:\?xml|!doctype|html|table)\b/i, 'HTML or XML'],
] as const;

export const readCsv: ReadTable = async (file) => {
  const options = parseOptions(CSV_OPTIONS, file.options, file.name);
  const remarks = new Remarks(file.name);
  const { utf8, encoding } = await decodeText(file, options.encoding, remarks);
  const source = openSource(utf8, file.name, options, remarks);
  const heading = readHeading(source, file.name, options, remarks);
  const commaIsUsual = source.delimiter === ';' || source.delimiter === '';
  const collection = new CellCollection(source, heading.width, { chosen: options.decimal, commaIsUsual });
  // With markers of the user's own, every column is read as text, so an early start would be wasted.
  const early = options.missing ? undefined : collection;
  const { offsets, lastRows } = findBody(source, heading, file.name, remarks, early);
  const { table, settings } = buildTable(
    {
      file: file.name,
      header: heading.header?.cells.slice(0, heading.width),
      width: heading.width,
      rowCount: offsets.length,
      lastRows,
      commaIsUsual,
      cells: (rowCount, needsText) => collection.cells(offsets.subarray(0, rowCount), needsText),
    },
    options,
    remarks,
  );
  return {
    type: 'dataframe',
    value: unguardFormulas(table, remarks),
    settings: { ...file.options, encoding, ...layoutSettings(source, heading), ...settings },
    notes: remarks.notes,
    warnings: remarks.warnings,
  };
};

function openSource(utf8: Buffer, file: string, options: CsvOptions, remarks: Remarks): Source {
  const head = utf8.toString('utf8', 0, 256);
  const format = OTHER_FORMATS.find(([start]) => start.test(head));
  if (format && options.delimiter === undefined) {
    const hint = `Save it as CSV. If it is delimited text after all, pass ${remarks.flag('delimiter', 'comma')}.`;
    throw FabricError.of('data', {
      type: 'not_a_table',
      file,
      msg: `The file holds ${format[1]}, not CSV.`,
      hint,
    });
  }
  const declared = /^"?sep=(.)"?[,;\t]*(?:[\r\n]|$)/i.exec(head)?.[1];
  const skipLines: LineRange[] = [...(options.skip_lines ?? [])];
  if (declared !== undefined) skipLines.push([1, 1]);
  if (typeof options.header === 'number') skipLines.push([1, options.header - 1]);
  const text = { utf8, quote: options.quote ?? '"', skipLines };
  const given = options.delimiter ?? (declared && isDelimiter(declared) ? declared : undefined);
  return { ...text, delimiter: given ?? detectDelimiter(text, file) };
}

function readHeading(source: Source, file: string, options: CsvOptions, remarks: Remarks): Heading {
  const rows = sampleRows(source);
  if (typeof options.header === 'number' && rows[0]?.line !== options.header) {
    refuseOptions([
      invalidOption(file, 'header', options.header, 'That line is blank, skipped or past the end.'),
    ]);
  }
  if (rows.length === 0) throw emptyFile(file);
  const heading = findHeading(rows, options.header, remarks);
  const scanner = new Scanner(source);
  while (heading.header && scanner.next() && scanner.line < heading.header.line);
  if (scanner.fault) throw FabricError.of('data', quoteProblem(scanner.fault, file, scanner.line, remarks));
  return heading;
}

function layoutSettings(source: Source, { header, unitsLine }: Heading): JsonObject {
  const skipped = source.skipLines.filter(([, last]) => last >= (header?.line ?? 1));
  if (unitsLine !== undefined) skipped.push([unitsLine, unitsLine]);
  const ranges = skipped.map(([first, last]) => (first === last ? first : `${first}-${last}`));
  return {
    delimiter: delimiterName(source.delimiter),
    header: header?.line ?? 'none',
    ...(ranges.length > 0 && { skip_lines: ranges.join(',') }),
  };
}
