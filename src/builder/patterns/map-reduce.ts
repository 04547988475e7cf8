import type { Block, Exactly, NotYet, Seeing, Step } from '../block.ts';
import { loop } from '../loop.ts';
import type { Given } from '../lowering.ts';
import { each } from '../parallel.ts';
import { sequence } from '../steps.ts';
import { checkCounts } from './counts.ts';

// Each level at least halves the list, and no list has more than 2^32 items.
const MAX_LEVELS = 32;

/**
 * Maps every item at once, then reduces the results, in order and at most `fanIn` at a time, until one is
 * left (after Dean and Ghemawat, 2004). So the reducer must be able to take its own results.
 */
export function mapReduce<S, Item = NotYet, R = NotYet>(
  list: Given<S, readonly Item[]>,
  mapper: Step<Seeing<Exactly<S>, { item: Exactly<Item>; input: Exactly<Item>; index: number }>, R>,
  reducer: Step<{ input: Exactly<R>[] }, Exactly<R>>,
  options?: { fanIn?: number },
): Block<S, Exactly<R>>;
export function mapReduce(
  list: Given<object, readonly unknown[]>,
  mapper: Step<{ item: unknown; input: unknown; index: number }, unknown>,
  reducer: Step<{ input: unknown[] }, unknown>,
  { fanIn = 10 }: { fanIn?: number } = {},
): Block<object, unknown> {
  checkCounts('mapReduce', { fanIn }, 2);
  return sequence((steps) =>
    steps
      .step('map', each(list, mapper))
      .step(
        'reduce',
        loop(
          (s) => s.map,
          each((s) => batchesOf(s.input, fanIn), reducer),
          { max: MAX_LEVELS, until: (s) => s.input.length === 1 },
        ),
      )
      .step('reduced', (s) => s.reduce[0]),
  );
}

/** An empty list is one empty batch, so that the reducer says what nothing comes to. */
function batchesOf<T>(items: readonly T[], size: number): T[][] {
  const length = Math.max(1, Math.ceil(items.length / size));
  return Array.from({ length }, (_, batch) => items.slice(batch * size, (batch + 1) * size));
}
