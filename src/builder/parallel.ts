import { z } from 'zod';
import type { PlanNode } from '../core/contracts/plan-tree.ts';
import {
  block,
  type Block,
  type Exactly,
  type Kept,
  type NotYet,
  type ResultOf,
  type Seeing,
  type Step,
} from './block.ts';
import type { Given, Lowering } from './lowering.ts';
import { anything, checkId, closure, fits } from './options.ts';

interface ParallelOptions<S, Results, Tolerant, M> {
  /** A part that fails gives null. By default it stops the others, and fails the whole. */
  tolerant?: Tolerant;
  /** Makes one result of the parts' results, which are its `input`. */
  merge?: Step<Seeing<Exactly<S>, { input: Exactly<Results> }>, M>;
}

type Part<R, Tolerant> = R | (true extends Tolerant ? null : never);
type Results<Branches, Tolerant> = 0 extends 1 & Branches
  ? NotYet
  : { [K in keyof Branches]: Part<ResultOf<Branches[K]>, Tolerant> };
type Merged<M, Parts> = Exactly<[M] extends [never] ? Parts : Kept<M>>;
type Options = { tolerant?: boolean; merge?: unknown };

const optionsSchema = z.strictObject({ tolerant: z.boolean().optional(), merge: anything });
const listSchema = z.union([z.array(z.unknown()), closure]);

export const namedSchema = z
  .record(z.string(), z.unknown())
  .refine((parts) => Object.keys(parts).length > 0, 'There must be at least one branch.');

/** Named branches at once. Each sees the state as it was at the fork. */
export function parallel<
  S,
  Branches extends Record<string, Step<S, unknown>> = NotYet,
  Tolerant extends boolean = false,
  M = never,
>(
  branches: Branches,
  options: ParallelOptions<S, Results<Branches, Tolerant>, Tolerant, M> = {},
): Block<S, Merged<M, Results<Branches, Tolerant>>> {
  return merged(options, (id, lowering) => {
    const named = fits(namedSchema, branches, lowering) ? Object.entries(branches) : [];
    const nodes = named.map(([name, step]): PlanNode => {
      checkId(name, lowering.at(name));
      const node = lowering.at(name).node(name, step);
      return options.tolerant ? tolerated(node) : node;
    });
    return { kind: 'graph', id, nodes, on_failure: 'fail_fast', ...(options.tolerant && { or_null: true }) };
  });
}

/** One step for every item of a list, at once. The results keep the list's order. */
export function each<S, Item = NotYet, R = NotYet, Tolerant extends boolean = false, M = never>(
  list: Given<S, readonly Item[]>,
  step: Step<Seeing<Exactly<S>, { item: Exactly<Item>; input: Exactly<Item>; index: number }>, R>,
  options: ParallelOptions<S, Part<Kept<R>, Tolerant>[], Tolerant, M> = {},
): Block<S, Merged<M, Part<Kept<R>, Tolerant>[]>> {
  return merged(options, (id, lowering) => {
    const over = fits(listSchema, list, lowering.at('list')) ? list : [];
    const body = lowering.node('iteration', step);
    return {
      kind: 'map',
      id,
      over: lowering.at('list').formula(over),
      body: options.tolerant ? tolerated(body) : body,
      fail_fast: true,
    };
  });
}

function tolerated(node: PlanNode): PlanNode {
  return { ...node, on_error: { continue: true } };
}

function merged<S, R>(options: Options, fork: (id: string, lowering: Lowering) => PlanNode): Block<S, R> {
  return block((id, lowering) => {
    if (!fits(optionsSchema, options, lowering) || options.merge === undefined) return fork(id, lowering);
    const nodes = [fork('branches', lowering), lowering.at('merge').node('merge', options.merge)];
    return { kind: 'sequence', id, nodes };
  });
}
