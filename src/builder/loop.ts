import { z } from 'zod';
import type { LoopNode } from '../core/contracts/plan-tree.ts';
import { defined } from '../core/values/defined.ts';
import {
  block,
  withInput,
  type Block,
  type Exactly,
  type Kept,
  type NotYet,
  type Seeing,
  type Step,
} from './block.ts';
import type { Given, Test } from './lowering.ts';
import { anything, fits } from './options.ts';

interface LoopOptions<S, R> {
  /** The most iterations. Reaching it before `until` holds is a warning. */
  max: number;
  /** Asked after each iteration, whose result is its `input`. */
  until?: Test<Seeing<Exactly<S>, { input: Exactly<R>; index: number }>>;
}

type Iteration<S, T> = Seeing<Exactly<S>, { input: Exactly<T>; previous: Exactly<T> | null; index: number }>;

const optionsSchema = z.strictObject({ max: anything, until: anything });

/** Repeats a step. Its `input` is the result before it. */
export function loop<S, R>(
  step: Step<Iteration<S, unknown>, R>,
  options: LoopOptions<S, Kept<R>>,
): Block<S, Exactly<Kept<R>>>;
/** Repeats a step, carrying a value of `start`'s type as its `input`. */
export function loop<S, T = NotYet>(
  start: Given<S, T>,
  step: Step<Iteration<S, T>, Exactly<T>>,
  options: LoopOptions<S, T>,
): Block<S, Exactly<T>>;
export function loop(...args: unknown[]): Block<unknown, unknown> {
  const hasStart = args.length > 2;
  const [step, given = {}] = hasStart ? args.slice(1) : args;
  return block((id, lowering) => {
    const options = given as LoopOptions<never, never>;
    const { max, until } = fits(optionsSchema, given, lowering) ? options : { max: 1, until: undefined };
    if (!Number.isSafeInteger(max) || max < 1) {
      const hint = 'Give the most iterations as a whole number from 1 up, such as { max: 5 }.';
      lowering.at('max').problem('unbounded_loop', 'A loop needs a bound.', hint);
    }
    const node = defined<LoopNode>({
      kind: 'loop',
      id,
      body: lowering.node('iteration', step),
      until: until === undefined ? undefined : lowering.at('until').condition(until),
      max_iterations: max,
    });
    return hasStart ? withInput(node, lowering.at('start').formula(args[0])) : node;
  });
}
