import { FabricError, type ErrorDetail } from 'heddle';
import { counted } from '../../frame/wording.ts';
import type { Heading } from '../cells/heading.ts';
import { isComment, isFootnote, type Row } from '../cells/row.ts';
import { MAX_SUMMARY_ROWS } from '../cells/totals.ts';
import type { Remarks } from '../remarks.ts';
import type { CellCollection } from './collect.ts';
import { resized } from './resized.ts';
import { Scanner, type QuoteFault, type Source } from './scanner.ts';

/** The rows of data, all of the right width. */
export interface Body {
  offsets: Uint32Array;
  lastRows: Row[];
}

interface Place {
  offset: number;
  line: number;
  count: number;
}

const MAX_PROBLEMS = 10;
const HASH = 0x23;
const BOM_START = 0xef;

/** `collection` is offered the rows as they are found. */
export function findBody(
  source: Source,
  heading: Heading,
  file: string,
  remarks: Remarks,
  collection?: CellCollection,
): Body {
  return new Survey(source, heading, file, remarks).run(collection);
}

export function quoteProblem(fault: QuoteFault, file: string, line: number, remarks: Remarks): ErrorDetail {
  const msg =
    fault === 'unclosed_quote' ? 'A quote is opened and never closed.' : 'Text follows a closing quote.';
  const hint = `Close the field, and double any quote inside it. If quotes are plain text in this file, pass ${remarks.flag('quote', 'none')}.`;
  return { loc: [], type: fault, file, line, msg, hint };
}

/** One pass that sorts every line into data, what is not data, and faults. */
class Survey {
  private readonly source: Source;
  private readonly heading: Heading;
  private readonly file: string;
  private readonly remarks: Remarks;
  private readonly scanner: Scanner;
  /** The first byte of the first name, or the delimiter after a blank one. */
  private readonly headerStart: number | undefined;
  private offsets = new Uint32Array(1024);
  private rowCount = 0;
  private readonly lastLines = new Uint32Array(MAX_SUMMARY_ROWS);
  private readonly problems: ErrorDetail[] = [];
  private readonly comments: number[] = [];
  private readonly repeatedHeaders: number[] = [];
  private innerBlanks = 0;
  /** What has been seen since the last row of data, and is a footer if no more data follows. */
  private blanks: number[] = [];
  private footnotes: Place[] = [];

  constructor(source: Source, heading: Heading, file: string, remarks: Remarks) {
    this.source = source;
    this.heading = heading;
    this.file = file;
    this.remarks = remarks;
    this.scanner = new Scanner(source);
    this.headerStart =
      heading.header && new TextEncoder().encode(heading.header.cells[0] || source.delimiter)[0];
  }

  run(collection: CellCollection | undefined): Body {
    while (this.problems.length <= MAX_PROBLEMS && this.scanner.next()) {
      if (this.scanner.line >= this.heading.firstLine) this.sortRecord(collection);
    }
    this.refuseProblems();
    this.remark();
    const offsets = this.offsets.subarray(0, this.rowCount);
    const kept = Math.min(this.rowCount, MAX_SUMMARY_ROWS);
    const lastRows = Array.from({ length: kept }, (_, index) => this.rowAt(this.rowCount - kept + index));
    return { offsets, lastRows };
  }

  private sortRecord(collection: CellCollection | undefined): void {
    const { scanner } = this;
    if (this.isCommentLine()) this.comments.push(scanner.line);
    else if (scanner.fault)
      this.problems.push(quoteProblem(scanner.fault, this.file, scanner.line, this.remarks));
    else if (scanner.isBlank()) this.blanks.push(scanner.offset);
    else if (this.isRepeatedHeader()) this.repeatedHeaders.push(scanner.line);
    else if (this.mayBeFootnote()) {
      this.footnotes.push({ offset: scanner.offset, line: scanner.line, count: scanner.count });
    } else {
      if (this.blanks.length > 0 || this.footnotes.length > 0) this.resumeData();
      this.addRow(scanner, scanner.isBlankFrom(this.heading.width));
      if (this.problems.length === 0) collection?.offer(scanner, this.offsets, this.rowCount - 1);
    }
  }

  private isCommentLine(): boolean {
    const { scanner } = this;
    if (this.source.utf8[scanner.offset] !== HASH || this.fits(scanner.count)) return false;
    return isComment(scanner.text(0));
  }

  /** Files that were joined end to end repeat their header. */
  private isRepeatedHeader(): boolean {
    const { scanner } = this;
    const names = this.heading.header?.cells;
    if (!names || names.length < 2 || scanner.count !== names.length) return false;
    const start = scanner.starts[0]!;
    const first = start === scanner.ends[0] ? this.source.delimiter.charCodeAt(0) : this.source.utf8[start];
    if (first !== this.headerStart && first !== BOM_START) return false;
    const last = names.length - 1;
    if (scanner.ends[last]! - scanner.starts[last]! < names[last]!.length) return false;
    return names.every((name, field) => scanner.text(field).trim() === name);
  }

  private mayBeFootnote(): boolean {
    const { scanner } = this;
    if (this.heading.width < 2 || !scanner.isBlankFrom(1)) return false;
    const setApart = this.blanks.length > 0 || this.footnotes.length > 0;
    return isFootnote(scanner.text(0).trim(), setApart);
  }

  private resumeData(): void {
    this.innerBlanks += this.blanks.length;
    if (this.heading.width === 1) {
      for (const offset of this.blanks) this.addRow({ offset, line: 0, count: 1 }, true);
    }
    for (const place of this.footnotes) this.addRow(place, true);
    this.blanks = [];
    this.footnotes = [];
  }

  private fits(count: number): boolean {
    return count === this.heading.width || count === this.heading.paddedWidth;
  }

  private addRow(place: Place, restIsBlank: boolean): void {
    if (!this.fits(place.count) || !restIsBlank) {
      this.problems.push(this.raggedRow(place));
      return;
    }
    if (this.rowCount === this.offsets.length) this.offsets = resized(this.offsets, 2 * this.rowCount);
    this.lastLines[this.rowCount % MAX_SUMMARY_ROWS] = place.line;
    this.offsets[this.rowCount++] = place.offset;
  }

  private raggedRow({ line, count }: Place): ErrorDetail {
    const { header, width } = this.heading;
    const model = header ? `the header on line ${header.line} has` : 'the first row has';
    const mend =
      count > width ? 'Put quotes around a cell that holds the delimiter' : 'Add the missing fields';
    const title = header && width === 1 ? ` If line ${header.line} is a title, skip that one.` : '';
    return {
      loc: [],
      type: 'ragged_row',
      file: this.file,
      line,
      msg: `Line ${line} has ${counted(count, 'field')}, but ${model} ${width}.`,
      hint: `${mend}, or leave the line out with ${this.remarks.flag('skip_lines', line)}.${title}`,
    };
  }

  private refuseProblems(): void {
    const [first] = this.problems;
    if (!first) return;
    const { length } = this.problems;
    const amount = length > MAX_PROBLEMS ? `More than ${MAX_PROBLEMS}` : length;
    const message = length === 1 ? first.msg : `${amount} lines of ${this.file} cannot be read.`;
    throw new FabricError('data', message, this.problems.slice(0, MAX_PROBLEMS));
  }

  private remark(): void {
    const leftOut = {
      comments: this.comments,
      'a repeat of the header': this.repeatedHeaders,
      'text below the table': this.footnotes.map(({ line }) => line),
    };
    for (const [what, lines] of Object.entries(leftOut)) {
      if (lines.length > 0) this.remarks.note(`Left out ${what}, on ${this.remarks.places(lines)}.`);
    }
    if (this.innerBlanks === 0) return;
    const blanks = counted(this.innerBlanks, 'blank row');
    this.remarks.note(this.heading.width === 1 ? `Read ${blanks} as missing.` : `Left out ${blanks}.`);
  }

  private rowAt(row: number): Row {
    this.scanner.readAt(this.offsets[row]!);
    return { cells: this.scanner.cells(), line: this.lastLines[row % MAX_SUMMARY_ROWS]!, afterBlank: false };
  }
}
