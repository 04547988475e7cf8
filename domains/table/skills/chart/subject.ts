import { FabricError } from 'heddle';
import { extentOf } from '../../frame/extent.ts';
import type { Subject } from '../../charts/drawing.ts';
import { FORECAST_TIME } from '../../charts/kinds/forecast.ts';
import { oneSeries, seriesBy } from '../../charts/series.ts';
import { isMissingAt } from '../../frame/cells.ts';
import { columnNamed } from '../../frame/columns.ts';
import type { Column, Table, ValueColumn } from '../../frame/table.ts';
import { listed } from '../../frame/wording.ts';
import type { Params } from './check.ts';

/** Beyond these sizes, squares and an axis's steps leave the range of numbers. */
const [SMALLEST, LARGEST] = [1e-150, 1e150];

/** What to draw, and how many rows lack a value that they need. */
export function subjectOf(table: Table, params: Params): { subject: Subject; dropped: number } {
  const { kind, fit } = params;
  const names = kind === 'forecast' ? [FORECAST_TIME] : [params.x, params.y, params.color];
  const [x, y, color] = names.map((name) => (name == null ? undefined : columnNamed(table, name)));
  const used = [...new Set([x, y, color])].filter((column) => column !== undefined);
  const complete = rowsWith(used, table.rowCount);
  if (complete.length === 0) throw nothingToDraw(used);
  used.forEach(refuseExtremes);
  // A line keeps the rows with no y, to break there.
  const rows = kind === 'line' ? rowsWith([x!, color ?? x!], table.rowCount) : complete;
  const values = y as ValueColumn | undefined;
  const weight = kind === 'bar' || kind === 'line' ? values : undefined;
  // Coloured by their own x, bars and boxes would gain only a second set of labels.
  const isEchoed = color === x && kind !== 'histogram' && kind !== 'scatter';
  const series = color && !isEchoed ? seriesBy(table, color, rows, weight) : oneSeries(rows);
  return { subject: { table, x, y: values, fit, series }, dropped: table.rowCount - complete.length };
}

function rowsWith(columns: readonly Column[], rowCount: number): number[] {
  const rows: number[] = [];
  for (let row = 0; row < rowCount; row++)
    if (!columns.some((column) => isMissingAt(column, row))) rows.push(row);
  return rows;
}

function nothingToDraw(columns: readonly Column[]): FabricError {
  return FabricError.of('data', {
    loc: ['inputs', 'data'],
    type: 'too_few_complete_rows',
    msg: `There is nothing to draw: no row has a value in ${listed(columns.map(({ name }) => JSON.stringify(name)))}.`,
    hint: 'Choose columns that have values.',
  });
}

function refuseExtremes(column: Column): void {
  if (column.type !== 'number') return;
  const { min, max } = extentOf(column.values);
  const size = Math.max(-min, max);
  if (size === 0 || (size >= SMALLEST && size <= LARGEST)) return;
  throw FabricError.of('data', {
    loc: ['inputs', 'data'],
    type: 'value_error',
    msg: `The numbers in column ${JSON.stringify(column.name)} are too ${size > 1 ? 'large' : 'small'} to draw.`,
    hint: 'Rescale them with derive.',
  });
}
