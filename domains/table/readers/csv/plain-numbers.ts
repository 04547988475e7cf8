import type { Buffer } from 'node:buffer';
import type { Values } from '../cells/cells.ts';
import { isPlainlyMissing } from '../cells/missing.ts';
import { EXACT_DIGITS, type DecimalMark } from '../cells/number-text.ts';
import { resized } from './resized.ts';

const SPACE = 0x20;
const COMMA = 0x2c;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const POWERS_OF_TEN = Float64Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));
const SCIENTIFIC = /^-?\d(?:\.\d+)?e[+-]?\d{1,3}$/i;

export interface MarkRule {
  chosen: DecimalMark | undefined;
  /** If not, a decimal comma is doubtful enough to be left to the typing of cells. */
  commaIsUsual: boolean;
}

/**
 * Takes a column's numbers straight from the bytes, as long as each is spelt so plainly that the
 * typing of cells could read it no other way. This spares a string for every cell.
 */
export class PlainNumberCollector {
  private readonly bytes: Buffer;
  private values: Float64Array;
  private hasNumber = false;
  private hasMark = false;
  /** The byte of the decimal mark, or 0 until one is seen. */
  private mark: number;
  /** Whether the mark is known not to part thousands, as the one in `1.234` might. */
  private markIsProven: boolean;
  failed = false;

  constructor(bytes: Buffer, rowCount: number, { chosen, commaIsUsual }: MarkRule) {
    this.bytes = bytes;
    this.values = new Float64Array(rowCount);
    const eitherOrPoint = commaIsUsual ? 0 : POINT;
    this.mark = chosen ? { point: POINT, comma: COMMA }[chosen] : eitherOrPoint;
    this.markIsProven = chosen !== undefined;
  }

  resize(rowCount: number): void {
    this.values = resized(this.values, rowCount);
  }

  add(row: number, start: number, end: number): void {
    if (this.failed) return;
    const { bytes } = this;
    while (start < end && bytes[start] === SPACE) start++;
    while (start < end && bytes[end - 1] === SPACE) end--;
    if (start === end) this.values[row] = NaN;
    else if (!this.addDecimal(row, start, end)) this.addOther(row, bytes.toString('latin1', start, end));
  }

  finish(): Values | undefined {
    if (this.failed || !this.hasNumber || (this.hasMark && !this.markIsProven)) return undefined;
    const mark = this.mark === POINT ? 'point' : 'comma';
    return { type: 'number', values: this.values, mark: this.hasMark ? mark : undefined };
  }

  private addDecimal(row: number, start: number, end: number): boolean {
    const { bytes } = this;
    const first = bytes[start] === MINUS ? start + 1 : start;
    let markAt = -1;
    let digits = 0;
    for (let at = first; at < end; at++) {
      const byte = bytes[at]!;
      if (byte >= ZERO && byte <= ZERO + 9) digits = digits * 10 + (byte - ZERO);
      else if (markAt < 0 && (byte === POINT || (byte === COMMA && at + 1 < end))) markAt = at;
      else return false;
    }
    const whole = (markAt < 0 ? end : markAt) - first;
    const places = markAt < 0 ? 0 : end - markAt - 1;
    const startsWithZero = bytes[first] === ZERO;
    if (whole + places === 0 || whole > EXACT_DIGITS || (whole > 1 && startsWithZero)) return false;

    // Both operands are exact, so the quotient is correctly rounded (Clinger's fast path).
    const size =
      whole + places <= EXACT_DIGITS
        ? digits / POWERS_OF_TEN[places]!
        : Number(bytes.toString('latin1', first, end).replace(',', '.'));
    this.values[row] = first > start ? 0 - size : size;
    this.hasNumber = true;
    if (markAt >= 0) this.seeMark(bytes[markAt]!, places !== 3 || whole > 3 || whole === 0 || startsWithZero);
    return true;
  }

  private addOther(row: number, text: string): void {
    const value = SCIENTIFIC.test(text) ? Number(text) + 0 : NaN;
    this.values[row] = value;
    if (!Number.isFinite(value)) this.failed = !isPlainlyMissing(text);
    else {
      this.hasNumber = true;
      if (text.includes('.')) this.seeMark(POINT, true);
    }
  }

  private seeMark(mark: number, proves: boolean): void {
    if (this.mark !== 0 && this.mark !== mark) this.failed = true;
    this.mark = mark;
    this.hasMark = true;
    if (proves) this.markIsProven = true;
  }
}
