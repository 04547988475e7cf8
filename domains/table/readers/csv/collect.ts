import type { Cells } from '../cells/cells.ts';
import { PlainDateCollector } from './plain-dates.ts';
import { PlainNumberCollector, type MarkRule } from './plain-numbers.ts';
import { Scanner, type Source } from './scanner.ts';
import { TextCollector } from './texts.ts';

type Collector = PlainNumberCollector | PlainDateCollector | TextCollector;

const TRIAL_ROWS = 100;
/** The last rows may prove to be totals, so they wait until that is known. */
const TAIL_BYTES = 1 << 14;
const SPARE_ROOM = 1.1;

/**
 * Collects a file's cells by column. A trial on the first rows only chooses the quicker collector: a
 * column that turns out not to be plain is collected again as text.
 */
export class CellCollection {
  private readonly source: Source;
  private readonly width: number;
  private readonly decimal: MarkRule;
  private readonly scanner: Scanner;
  private collectors: Collector[] | undefined;
  private taken = 0;
  private room = 0;

  constructor(source: Source, width: number, decimal: MarkRule) {
    this.source = source;
    this.width = width;
    this.decimal = decimal;
    this.scanner = new Scanner(source);
  }

  /** Takes a row while another's scanner holds it, so that a large file is scanned only once. */
  offer(scanner: Scanner, offsets: Uint32Array, row: number): void {
    if (row < TRIAL_ROWS || scanner.offset > this.source.utf8.length - TAIL_BYTES) return;
    if (row >= this.room) this.makeRoom(offsets, row);
    if (row > this.taken) this.fill(this.collectors!, offsets.subarray(0, row), this.taken);
    addRow(this.collectors!, scanner, row);
    this.taken = row + 1;
  }

  /** The cells of the rows at `offsets`, which begin with any that were offered. */
  cells(offsets: Uint32Array, needsText: readonly boolean[]): Cells[] {
    const begun = this.taken <= offsets.length ? this.collectors : undefined;
    this.collectors = undefined;
    const first = begun ?? this.choose(offsets, needsText);
    for (const collector of first) collector.resize(offsets.length);
    this.fill(first, offsets, begun ? this.taken : 0);
    const columns = first.map((collector, index) =>
      needsText[index] && !(collector instanceof TextCollector) ? undefined : collector.finish(),
    );

    const second = columns.map((cells) =>
      cells ? undefined : new TextCollector(this.source, offsets.length),
    );
    if (second.some(Boolean)) this.fill(second, offsets, 0);
    return columns.map((cells, index) => cells ?? second[index]!.finish());
  }

  /** For as many rows as the file would hold if the rest were like those so far. */
  private makeRoom(offsets: Uint32Array, row: number): void {
    const shareRead = (offsets[row]! - offsets[0]!) / (this.source.utf8.length - offsets[0]!);
    this.room = Math.ceil((SPARE_ROOM * row) / shareRead);
    for (const collector of (this.collectors ??= this.choose(offsets, []))) collector.resize(this.room);
  }

  private choose(offsets: Uint32Array, needsText: readonly boolean[]): Collector[] {
    const { source, width, decimal } = this;
    const numbers = (rows: number): PlainNumberCollector =>
      new PlainNumberCollector(source.utf8, rows, decimal);
    const dates = (rows: number): PlainDateCollector => new PlainDateCollector(source.utf8, rows);
    const trialRows = offsets.subarray(0, TRIAL_ROWS);
    const [areNumbers, areDates] = [numbers, dates].map((create) => {
      const trial = Array.from({ length: width }, () => create(trialRows.length));
      this.fill(trial, trialRows, 0);
      return trial.map(({ failed }, index) => !failed && !needsText[index]);
    });
    return areNumbers!.map((isNumber, index) => {
      if (isNumber) return numbers(0);
      return areDates![index] ? dates(0) : new TextCollector(source, 0);
    });
  }

  private fill(collectors: readonly (Collector | undefined)[], offsets: Uint32Array, from: number): void {
    for (let row = from; row < offsets.length; row++) {
      this.scanner.readAt(offsets[row]!);
      addRow(collectors, this.scanner, row);
    }
  }
}

function addRow(
  collectors: readonly (Collector | undefined)[],
  { starts, ends }: Scanner,
  row: number,
): void {
  for (let field = 0; field < collectors.length; field++)
    collectors[field]?.add(row, starts[field]!, ends[field]!);
}
