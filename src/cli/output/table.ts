import type { Style } from './style.ts';
import { definitions, fit, pad, widest, widthOf } from './wrap.ts';

const GAP = '  ';
const NUMBER = /^[<>=≈~]? ?[-+−]?\p{Sc}?[-+−]?\.?\d[\d,.]*(e[-+−]?\d+)? ?(%|[kKMBT])?$/u;
const MISSING = /^(|[-–—]|n\/?a|\(?missing\)?)$/i;

interface Column {
  side: 'left' | 'right';
  width: number;
  /** The narrowest that splits no word or number. */
  least: number;
}

/** Aligns plain-text cells. A table that can't fit the terminal is shown one row at a time. */
export function renderTable(
  header: readonly string[],
  rows: readonly (readonly string[])[],
  style: Style,
): string {
  const columns = header.map((title, index) =>
    measure(
      title,
      rows.map((row) => row[index] ?? ''),
    ),
  );
  if (!shrink(columns, style.width - GAP.length * (columns.length - 1)) && rows.length > 0)
    return rows
      .map((row) =>
        definitions(
          header.map((title, at) => [title, row[at] ?? '']),
          style.width,
        ),
      )
      .join('\n\n');
  return [
    ...linesOf(header, columns).map(style.bold),
    style.dim(columns.map(({ width }) => '─'.repeat(width)).join(GAP)),
    ...rows.flatMap((row) => linesOf(row, columns)),
  ].join('\n');
}

function measure(title: string, cells: readonly string[]): Column {
  const present = cells.filter((cell) => !MISSING.test(cell));
  const isNumeric = present.length > 0 && present.every(isNumberOrRange);
  const unbreakable = isNumeric ? cells : cells.flatMap((cell) => cell.split(' '));
  return {
    side: isNumeric ? 'right' : 'left',
    width: Math.max(1, widthOf(title), widest(cells)),
    least: Math.max(1, widest(title.split(' ')), widest(unbreakable)),
  };
}

function isNumberOrRange(cell: string): boolean {
  return cell.split(' to ').every((part) => NUMBER.test(part));
}

/** Narrows the widest columns until they fit `room`, if they can. */
function shrink(columns: Column[], room: number): boolean {
  const total = (key: 'width' | 'least'): number => columns.reduce((sum, column) => sum + column[key], 0);
  if (total('least') > room) return false;
  for (let excess = total('width') - room; excess > 0; excess--) {
    const loose = columns.filter(({ width, least }) => width > least);
    loose.reduce((most, column) => (column.width > most.width ? column : most)).width--;
  }
  return true;
}

function linesOf(row: readonly string[], columns: readonly Column[]): string[] {
  const cells = columns.map(({ width }, index) => {
    const cell = row[index] ?? '';
    return widthOf(cell) > width ? fit(cell, width).split('\n') : [cell];
  });
  return Array.from({ length: Math.max(...cells.map((lines) => lines.length)) }, (_, line) =>
    columns
      .map(({ width, side }, index) => pad(cells[index]![line] ?? '', width, side))
      .join(GAP)
      .trimEnd(),
  );
}
