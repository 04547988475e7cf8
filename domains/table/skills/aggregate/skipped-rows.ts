import type { FormulaSet } from '../../expressions/formula-set.ts';
import { counted } from '../../frame/wording.ts';

/** How many rows no measure used, and a warning for each measure that left out more than those. */
export function skippedRows(measures: FormulaSet): { byAll: number; warnings: string[] } {
  const masksOf = (name: string): Uint8Array[] => [...measures.formula(name).usage.values()];
  const byAll = unused(measures.names.flatMap(masksOf));
  const warnings = measures.names.flatMap((name) => {
    const count = unused(masksOf(name));
    return count > byAll
      ? [`${JSON.stringify(name)} leaves out ${counted(count, 'row')} with a missing value.`]
      : [];
  });
  return { byAll, warnings };
}

function unused(masks: readonly Uint8Array[]): number {
  const [first, ...others] = masks;
  if (!first) return 0;
  let count = 0;
  for (let row = first.indexOf(0); row >= 0; row = first.indexOf(0, row + 1))
    if (others.every((mask) => !mask[row])) count++;
  return count;
}
