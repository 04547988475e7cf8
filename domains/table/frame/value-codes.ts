const GOLDEN_RATIO = 0x9e3779b1 | 0;

const number = new Float64Array(1);
const words = new Int32Array(number.buffer);

/** Gives numbers the codes 0, 1, 2… as they are first seen. A `Map` would allocate for each lookup of a double. */
export class ValueCodes {
  /** By code. */
  readonly values: number[] = [];
  /** Open addressing: a code plus one, or 0 if free. */
  private slots = new Int32Array(64);
  private shift = 26;

  /** `value` is not NaN. Both zeros have one code. */
  codeOf(value: number): number {
    const slot = this.slotOf(value);
    if (this.slots[slot] !== 0) return this.slots[slot]! - 1;
    const count = (this.slots[slot] = this.values.push(value + 0));
    if (count * 4 > this.slots.length) this.grow();
    return count - 1;
  }

  private slotOf(value: number): number {
    const { slots, values } = this;
    number[0] = value + 0;
    const high = Math.imul(words[1]!, GOLDEN_RATIO);
    let slot = Math.imul(high ^ (high >>> 15) ^ words[0]!, GOLDEN_RATIO) >>> this.shift;
    while (slots[slot] !== 0 && values[slots[slot]! - 1] !== value) slot = (slot + 1) & (slots.length - 1);
    return slot;
  }

  private grow(): void {
    this.slots = new Int32Array(this.slots.length * 2);
    this.shift--;
    for (let code = 0; code < this.values.length; code++)
      this.slots[this.slotOf(this.values[code]!)] = code + 1;
  }
}
