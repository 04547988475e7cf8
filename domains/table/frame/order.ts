const DIGIT_BITS = 11;
const DIGIT_COUNT = 1 << DIGIT_BITS;
const SIGN_BIT = 1 << 31;

export function allRows(rowCount: number): Int32Array {
  const rows = new Int32Array(rowCount);
  for (let row = 0; row < rowCount; row++) rows[row] = row;
  return rows;
}

/** Where each rank's rows begin once they are sorted, and lastly where they all end. */
export function startsOfRanks(ranks: Int32Array, rankCount: number): Int32Array {
  const starts = new Int32Array(rankCount + 1);
  for (let row = 0; row < ranks.length; row++) starts[ranks[row]! + 1]!++;
  for (let rank = 0; rank < rankCount; rank++) starts[rank + 1]! += starts[rank]!;
  return starts;
}

/** A counting sort of all of a table's rows, which keeps those of one rank in their order. */
export function sortByRank(rows: Int32Array, ranks: Int32Array, starts: Int32Array): Int32Array {
  const next = starts.slice();
  const sorted = new Int32Array(rows.length);
  for (let index = 0; index < rows.length; index++) sorted[next[ranks[rows[index]!]!]!++] = rows[index]!;
  return sorted;
}

/** A stable radix sort of all of a table's rows, with NaN last in either direction. */
export function sortByValue(rows: Int32Array, values: Float64Array, descending: boolean): Int32Array {
  const digits = new Int32Array(rows.length);
  for (const words of orderedWords(values, descending)) {
    for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
      for (let row = 0; row < digits.length; row++) digits[row] = (words[row]! >>> shift) & (DIGIT_COUNT - 1);
      if (!digits.every((digit) => digit === digits[0]))
        rows = sortByRank(rows, digits, startsOfRanks(digits, DIGIT_COUNT));
    }
  }
  return rows;
}

/** The low and the high half of 64 bits that, taken as unsigned, are in the order of the values. */
function orderedWords(values: Float64Array, descending: boolean): [Int32Array, Int32Array] {
  const [lows, highs] = [new Int32Array(values.length).fill(-1), new Int32Array(values.length).fill(-1)];
  const bits = new DataView(new ArrayBuffer(8));
  for (let row = 0; row < values.length; row++) {
    const value = values[row]!;
    if (Number.isNaN(value)) continue;
    // Either way -0 becomes 0.
    bits.setFloat64(0, descending ? 0 - value : value + 0);
    const flip = bits.getInt32(0) >> 31;
    highs[row] = bits.getInt32(0) ^ (flip | SIGN_BIT);
    lows[row] = bits.getInt32(4) ^ flip;
  }
  return [lows, highs];
}
