import { countCodes, translate } from '../../frame/factor.ts';
import type { Table, TextColumn } from '../../frame/table.ts';
import { counted } from '../../frame/wording.ts';
import type { Remarks } from '../remarks.ts';
import type { CellOptions } from './cell-options.ts';

/** A column with more texts than this holds names or remarks, not labels to group by. */
const MAX_LABELS = 1000;

/** `North`, `north` and `north.` may be meant as one label or as three, so only the user can join them. */
export function settleSpellings(table: Table, options: CellOptions, remarks: Remarks): Table {
  if (options.spellings === undefined) warnOfSpellings(table, remarks);
  if (options.spellings !== 'merge') return table;
  const columns = table.columns.map((column) =>
    column.type === 'text' && !options.text?.includes(column.name) ? merged(column, remarks) : column,
  );
  return { ...table, columns };
}

function warnOfSpellings({ columns, rowCount }: Table, remarks: Remarks): void {
  for (const column of columns) {
    if (column.type !== 'text' || column.dictionary.length > Math.min(MAX_LABELS, rowCount - 1)) continue;
    const rows = firstLookalikes(column.dictionary)?.map((code) => column.codes.indexOf(code) + 1);
    if (!rows) continue;
    remarks.warn(
      `data rows ${rows.join(' and ')} spell one label in two ways (letter case, width or a final period), and count as different values. To count them as one, pass ${remarks.flag('spellings', 'merge')}.`,
      column.name,
    );
  }
}

function firstLookalikes(labels: readonly string[]): [number, number] | undefined {
  const seen = new Map<string, number>();
  for (const [code, label] of labels.entries()) {
    const earlier = seen.get(fold(label));
    if (earlier !== undefined) return [earlier, code];
    seen.set(fold(label), code);
  }
  return undefined;
}

/** Each label takes its commonest spelling, or the first of those that tie. */
function merged(column: TextColumn, remarks: Remarks): TextColumn {
  const counts = countCodes(column);
  const keys = column.dictionary.map(fold);
  const commonest = new Map<string, number>();
  for (const [code, key] of keys.entries()) {
    const rival = commonest.get(key);
    if (rival === undefined || counts[code]! > counts[rival]!) commonest.set(key, code);
  }
  const respelt = keys.reduce((sum, key, code) => sum + (commonest.get(key) === code ? 0 : counts[code]!), 0);
  if (respelt === 0) return column;
  remarks.note(`${counted(respelt, 'cell')} took the commonest spelling of the same label.`, column.name);
  const places = new Map([...commonest.keys()].map((key, place) => [key, place]));
  const recoded = Int32Array.from(keys, (key) => places.get(key)!);
  return {
    ...column,
    dictionary: [...commonest.values()].map((code) => column.dictionary[code]!),
    codes: translate(column.codes, recoded),
  };
}

function fold(label: string): string {
  const folded = label.normalize('NFKC').toLowerCase().replace(/\.$/, '');
  // Single letters are codes, in which case counts.
  return folded.length > 1 ? folded : label;
}
