import type { Formula } from '../core/contracts/formula.ts';
import type { PlanNode } from '../core/contracts/plan-tree.ts';
import { AS_NODE, type Lower } from './lowering.ts';

/** Work that reads a state `S` and gives an `R`. */
export interface Runnable<S, R> {
  readonly [AS_NODE]: Lower;
  /** Only for the compiler. */
  readonly signature?: (state: S) => R;
}

export interface Block<S, R> extends Runnable<S, R> {
  /**
   * A block cannot be called. Looking like a function makes the compiler check it after the arguments
   * before it, which is how the blocks inside `each` and `loop` learn the types of `item` and `previous`.
   */
  (a: never, block: never): never;
}

/** A block, or a pure function of the state. */
export type Step<S, R> = Runnable<S, R> | ((state: S) => R | Promise<R>);

/** A block that needs only its `input`. */
export interface Callable<I, R> extends Runnable<{ input: I }, R> {
  /** The same work, on an input made from the state. */
  with<S>(input: (state: S) => I): Block<S, R>;
}

/** `T`, but never inferred from where a block is put. Unlike `NoInfer`, it leaves no trace in the result. */
export type Exactly<T> = [T][T extends unknown ? 0 : never];

/**
 * The default of a type that a closure will give. The compiler checks ready-made blocks before it reads
 * any closure, and would hold them to `unknown`.
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type NotYet = any;

/** What the journal keeps of a returned value. */
export type Kept<R> = R extends void ? null : R;

export type ResultOf<B> =
  B extends Runnable<never, infer R> ? R : B extends (state: never) => infer R ? Kept<Awaited<R>> : never;

export type InputOf<S> = S extends { input: infer I } ? I : unknown;

/** The state `S` with `Names` added or replaced. */
export type Seeing<S, Names> = Omit<S, keyof Names> & Names;

export function block<S, R>(lower: Lower): Block<S, R> {
  return Object.freeze({ [AS_NODE]: lower }) as Block<S, R>;
}

export function callable<I, R>(lower: Lower): Callable<I, R> {
  return {
    [AS_NODE]: lower,
    with: (input) =>
      block((id, lowering) => withInput(lower(id, lowering), lowering.at('with').formula(input))),
  };
}

export function withInput(node: PlanNode, input: Formula): PlanNode {
  // A node's names are all worked out in the scope around it, so one that has some needs a scope between.
  if (node.with) return { kind: 'sequence', id: node.id, with: { input }, nodes: [node] };
  return { ...node, with: { input } };
}

export function isRunnable(given: unknown): given is Runnable<never, unknown> {
  return typeof given === 'object' && given !== null && AS_NODE in given;
}
