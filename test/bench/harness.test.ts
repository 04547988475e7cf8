import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { assertAgree, Disagreement } from '../../bench/harness/agreement.ts';
import { interleave } from '../../bench/harness/rounds.ts';
import { median, ratioOf, summarise } from '../../bench/harness/statistics.ts';
import { formatRow, timeRow } from '../../bench/harness/table.ts';

describe('statistics', () => {
  test('the median is the middle value, or halfway between the middle two', () => {
    expect(median([100, 9, 20])).toBe(20);
    expect(median([100, 9, 20, 30])).toBe(25);
    expect(() => median([])).toThrow('no measurements');
  });

  test('at least half of the values lie on each side of the median', () => {
    const values = fc.array(fc.integer(), { minLength: 1 });
    const splitsInHalf = (all) => {
      const middle = median(all);
      const sides = [all.filter((x) => x <= middle), all.filter((x) => x >= middle)];
      return sides.every((side) => 2 * side.length >= all.length);
    };
    fc.assert(fc.property(values, splitsInHalf), { seed: 1 });
  });

  test('a summary has the range', () => {
    expect(summarise([3, 50, 1])).toEqual({ median: 3, low: 1, high: 50 });
  });

  test('a ratio is of medians, and its range is of single rounds', () => {
    // The medians are 2 and 8. The rounds give 1/8, 2/20 and 6/4, whose own median would be 1/8.
    expect(ratioOf([1, 2, 6], [8, 20, 4])).toEqual({ median: 0.25, low: 0.1, high: 1.5 });
  });
});

describe('agreement', () => {
  test('rounding and the order of keys do not matter', () => {
    expect(() => assertAgree('x', { a: [0.1 + 0.2], b: 'ok' }, { b: 'ok', a: [0.3] })).not.toThrow();
  });

  test.each([
    [{ a: [1, 2.000001] }, { a: [1, 2] }, 'result.a.1 is 2.000001 and not 2'],
    [{ a: 1 }, { a: 1, b: 2 }, 'result.b is undefined'],
    [[1, 2], [1], 'result.1 is 2'],
    ['1', 1, 'result is "1" and not 1'],
    [NaN, 1, 'and not 1'],
    [undefined, undefined, 'result is undefined'],
  ])('%j is not %j', (actual, expected, message) => {
    expect(() => assertAgree('x', actual, expected)).toThrow(message);
  });
});

describe('rounds', () => {
  /** Two contenders whose time is their place in the order of calls. */
  function contenders(resultOfCall = () => 'same') {
    let calls = 0;
    const contender = async () => ({ ms: ++calls, result: resultOfCall(calls) });
    return { a: contender, b: contender };
  }

  test('the warm-up is left out, and the order turns about', async () => {
    const { a, b } = await interleave(contenders(), { rounds: 2 });
    expect({ a: a.ms, b: b.ms }).toEqual({ a: [4, 5], b: [3, 6] });
  });

  test('the order can be kept', async () => {
    const { a, b } = await interleave(contenders(), { rounds: 2, keepOrder: true });
    expect({ a: a.ms, b: b.ms }).toEqual({ a: [3, 5], b: [4, 6] });
  });

  test('a result that differs in any round fails', async () => {
    const lastDiffers = contenders((call) => call === 6);
    await expect(interleave(lastDiffers, { rounds: 2 })).rejects.toThrow(Disagreement);
  });

  test('each contender can be held to a result of its own', async () => {
    const expected = { a: 'same', b: 'other' };
    await expect(interleave(contenders(), { rounds: 1, expected })).rejects.toThrow('For b,');
  });
});

describe('the table', () => {
  const row = (ours, theirs, target, per) =>
    formatRow(
      timeRow({ work: 'Work', peer: 'Peer', ours: { ms: ours }, theirs: { ms: theirs }, target }, per),
    );

  test('a line has medians, ranges and a verdict', () => {
    expect(row([1, 2, 4], [200, 200, 400], { atMost: 0.1 }, 100)).toBe(
      '| Work | 20 µs (10–40) | Peer | 2 ms (2–4) | 0.01× (0.005–0.01) | ≤ 0.1× | met |',
    );
  });

  test.each([
    [1000, { atMost: 1 }, '| met |'],
    [1000, { below: 1 }, '| **missed** |'],
    [1000.1, { atMost: 1 }, '| **missed** |'],
    [5000, undefined, '| listed |'],
  ])('%d ms against 1 s with the target %j', (ms, target, verdict) => {
    expect(row([ms], [1000], target)).toContain(verdict);
  });
});
