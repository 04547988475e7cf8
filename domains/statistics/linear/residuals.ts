import { productError } from 'heddle/table';
import { sumError } from '../precision/double-double.ts';
import type { Fit } from './least-squares.ts';
import type { RowReader } from './row-reader.ts';
import { READ_ROWS, stripsOf, type Strip } from './strips.ts';

/** The response minus its fitted value, row by row, at the precision of the fit. */
export function residualsOf({ reader, estimates, solution, unexplained }: Fit): Float64Array {
  const { rowCount, width } = reader;
  const residuals = new Float64Array(rowCount);
  if (unexplained === 0) return residuals;

  const weights = new Float64Array(width).fill(1, -1);
  const lowWeights = new Float64Array(width);
  for (const [index, { column }] of estimates.entries()) {
    weights[column] = -solution[index]!.high;
    lowWeights[column] = -solution[index]!.low;
  }
  if (reader.precision === 'extended') sumExtended(residuals, reader, weights, lowWeights);
  else {
    for (const { first, strips } of stripsOf(reader, READ_ROWS))
      for (const strip of strips) addWeighted(residuals.subarray(first), strip, weights);
  }
  return residuals;
}

function addWeighted(totals: Float64Array, { start, values, columnOf }: Strip, weights: Float64Array): void {
  if (!columnOf) {
    const weight = weights[start]!;
    for (let row = 0; row < values.length; row++) totals[row]! += values[row]! * weight;
    return;
  }
  for (let row = 0; row < values.length; row++) {
    const column = columnOf[row]!;
    if (column >= 0) totals[row]! += values[row]! * weights[start + column]!;
  }
}

function sumExtended(
  totals: Float64Array,
  reader: RowReader,
  weights: Float64Array,
  lowWeights: Float64Array,
): void {
  const { columns, highs, lows } = reader;
  for (let row = 0; row < totals.length; row++) {
    const count = reader.read(row);
    let total = 0;
    let lost = 0;
    for (let cell = 0; cell < count; cell++) {
      const value = highs[cell]!;
      const weight = weights[columns[cell]!]!;
      lost += productError(value, weight) + sumError(total, value * weight);
      lost += lows[cell]! * weight + value * lowWeights[columns[cell]!]!;
      total += value * weight;
    }
    totals[row] = total + lost;
  }
}
