/** Results that should be the same are not, so their times mean nothing. */
export class Disagreement extends Error {}

// Peers sum in other orders, and SciPy integrates the studentized range only to about 1e-11.
const RELATIVE = 1e-8;
const ABSOLUTE = 1e-10;

export function assertAgree(who: string, actual: unknown, expected: unknown): void {
  const [first] = differences(actual, expected, 'result');
  if (first) throw new Disagreement(`The results differ. For ${who}, ${first}.`);
}

function* differences(actual: unknown, expected: unknown, path: string): Iterable<string> {
  if (isObject(actual) && isObject(expected)) {
    for (const key of new Set([...Object.keys(expected), ...Object.keys(actual)])) {
      yield* differences(actual[key], expected[key], `${path}.${key}`);
    }
  } else if (!isSame(actual, expected)) {
    yield `${path} is ${JSON.stringify(actual)} and not ${JSON.stringify(expected)}`;
  }
}

function isSame(actual: unknown, expected: unknown): boolean {
  if (typeof actual === 'number' && typeof expected === 'number') {
    return Math.abs(actual - expected) <= ABSOLUTE + RELATIVE * Math.abs(expected);
  }
  // Two contenders that both give nothing have not agreed on anything.
  return actual !== undefined && actual === expected;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}
