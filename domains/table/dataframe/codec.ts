import { FabricError } from 'heddle';
import { formerTexts, positionsOf, translate, usedCodes } from '../frame/factor.ts';
import type { Column, Table, TextColumn, ValueColumn } from '../frame/table.ts';

// A header, then each column: little-endian doubles, or a dictionary and 32-bit codes. The header
// and each batch of the dictionary are JSON after its length in bytes.
const FORMAT = 1;
/** In batches, since one string could not hold a large dictionary. */
const BATCH = 4096;
const NAN_HIGH_BITS = 0x7ff80000;
const SIGN_BIT = 1 << 31;
const IS_LITTLE_ENDIAN = new Uint8Array(Uint16Array.of(1).buffer)[0] === 1;

interface Header {
  format: number;
  rowCount: number;
  keys: readonly string[];
  columns: { name: string; type: Column['type']; stray?: TextColumn['stray'] }[];
}

/** Equal tables give equal bytes, however their dictionaries are ordered or their NaNs were made. */
export function* encodeTable({ rowCount, columns, keys = [] }: Table): Iterable<Uint8Array> {
  yield* encodeJson({ format: FORMAT, rowCount, keys, columns: columns.map(describe) } satisfies Header);
  for (const column of columns) {
    if (column.type === 'text') yield* encodeTexts(column);
    else yield encodeValues(column);
  }
}

function describe(column: Column): Header['columns'][number] {
  const { name, type } = column;
  if (type !== 'text' || !column.stray) return { name, type };
  const { row, value, expected } = column.stray;
  return { name, type, stray: { row, value, expected } };
}

function* encodeJson(value: unknown): Iterable<Uint8Array> {
  const bytes = new TextEncoder().encode(JSON.stringify(value));
  const length = new DataView(new ArrayBuffer(4));
  length.setUint32(0, bytes.length, true);
  yield new Uint8Array(length.buffer);
  yield bytes;
}

function encodeValues({ values }: ValueColumn): Uint8Array {
  if (IS_LITTLE_ENDIAN && isCanonical(values)) return bytesOf(values);
  const view = new DataView(new ArrayBuffer(values.length * 8));
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) view.setUint32(row * 8 + 4, NAN_HIGH_BITS, true);
    else view.setFloat64(row * 8, values[row]! + 0, true);
  }
  return new Uint8Array(view.buffer);
}

/** Whether there is no -0, and each NaN has the bits that it would be written with. */
function isCanonical(values: Float64Array): boolean {
  const halves = new Int32Array(values.buffer, values.byteOffset, values.length * 2);
  for (let row = 0; row < values.length; row++) {
    if (values[row]! > 0 || values[row]! < 0) continue;
    const low = halves[2 * row];
    const high = halves[2 * row + 1];
    const isOdd = Number.isNaN(values[row])
      ? high !== NAN_HIGH_BITS || low !== 0
      : high === SIGN_BIT && low === 0;
    if (isOdd) return false;
  }
  return true;
}

function* encodeTexts(column: TextColumn): Iterable<Uint8Array> {
  const { codes, dictionary } = column;
  const used = usedCodes(column);
  // As a reader leaves it: every entry is used, and in the order of the rows.
  const isInOrder = used.length === dictionary.length && used.every((code, position) => code === position);
  const texts = isInOrder
    ? dictionary
    : Array.from(used, (code) => dictionary[code]!).concat(formerTexts(column));
  // A short batch, even an empty one, ends the dictionary.
  for (let start = 0; start <= texts.length; start += BATCH)
    yield* encodeJson(texts.slice(start, start + BATCH));
  yield encodeCodes(isInOrder ? codes : translate(codes, positionsOf(used, dictionary.length)));
}

function encodeCodes(codes: Int32Array): Uint8Array {
  if (IS_LITTLE_ENDIAN) return bytesOf(codes);
  const view = new DataView(new ArrayBuffer(codes.byteLength));
  codes.forEach((code, row) => view.setInt32(row * 4, code, true));
  return bytesOf(view);
}

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

export function decodeTable(bytes: Uint8Array): Table {
  let offset = 0;
  const take: Take = (length) => {
    if (!(length >= 0 && offset + length <= bytes.length)) throw new RangeError('It is cut short.');
    offset += length;
    return new DataView(bytes.buffer, bytes.byteOffset + offset - length, length);
  };
  try {
    const { format, rowCount, keys, columns } = decodeJson(take) as Header;
    if (format !== FORMAT) throw new RangeError(`Its format is ${format}.`);
    const decoded = columns.map((column) => decodeColumn(column, rowCount, take));
    if (offset < bytes.length) throw new RangeError('It has bytes left over.');
    return { rowCount, columns: decoded, ...(keys.length > 0 && { keys }) };
  } catch (cause) {
    const msg = 'A stored table is damaged, or was written by a later version of Heddle.';
    throw new FabricError('journal', msg, [{ loc: [], type: 'bad_artifact', msg }], { cause });
  }
}

type Take = (length: number) => DataView;

function decodeJson(take: Take): unknown {
  const { buffer, byteOffset, byteLength } = take(take(4).getUint32(0, true));
  return JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, byteOffset, byteLength)));
}

/** Little-endian cells of `size` bytes each, in the processor's own byte order. */
function nativeCopy(view: DataView, size: number): ArrayBuffer {
  const bytes = bytesOf(view).slice();
  if (!IS_LITTLE_ENDIAN)
    for (let at = 0; at < bytes.length; at += size) bytes.subarray(at, at + size).reverse();
  return bytes.buffer;
}

function decodeColumn(
  { name, type, stray }: Header['columns'][number],
  rowCount: number,
  take: Take,
): Column {
  if (type !== 'text') return { name, type, values: new Float64Array(nativeCopy(take(rowCount * 8), 8)) };
  const batches: string[][] = [];
  do batches.push(decodeJson(take) as string[]);
  while (batches.at(-1)!.length === BATCH);
  const codes = new Int32Array(nativeCopy(take(rowCount * 4), 4));
  return { name, type, codes, dictionary: batches.flat(), ...(stray && { stray }) };
}
