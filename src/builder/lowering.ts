import type { Condition, Formula } from '../core/contracts/formula.ts';
import type { Injection } from '../core/contracts/injection.ts';
import type { Tool } from '../core/contracts/model-task.ts';
import type { PlanNode } from '../core/contracts/plan-tree.ts';
import type { ToolFunction } from '../core/contracts/program.ts';
import type { Key } from '../core/values/json.ts';

// Registered symbols, since a workflow's module may bring its own copy of this package.
export const AS_NODE: unique symbol = Symbol.for('heddle.asNode');
export const AS_TOOL: unique symbol = Symbol.for('heddle.asTool');

/** A value as it is, or a pure function of the state that gives one. */
export type Given<S, T> = T | ((state: S) => T);

/** A pure function of the state, or a text in the expression language. */
export type Test<S> = string | ((state: S) => boolean);

/** How a part takes its place in a workflow's tree. Only the builder calls it. */
export interface Lower {
  /** @internal */
  (id: string, lowering: Lowering): PlanNode;
}

interface LowerTool {
  /** @internal */
  (lowering: Lowering): Tool<PlanNode>;
}

interface LowerInjection {
  /** @internal */
  (lowering: Lowering): Injection<Tool<PlanNode>>;
}

/** What an agent may call: a `tool`, a `component`, a `delegate` or a built workflow. */
export interface ToolLike {
  readonly [AS_TOOL]: LowerTool;
}

/** Something put before a model. `S` is the state that its closures read. */
export interface Injectable<S = unknown> {
  readonly lower: LowerInjection;
  /** Only for the compiler. */
  readonly reads?: (state: S) => void;
}

/** One place in a workflow that is being turned into a tree. Problems are collected, and thrown together. */
export interface Lowering {
  /** A closure is registered under a stable name. Anything else is a literal. */
  formula(given: unknown): Formula;
  condition(given: Test<never>): Condition;
  tool(given: ToolLike): Tool<PlanNode>;
  /** A closure or a block, as the node `id`. */
  node(id: string, given: unknown): PlanNode;
  /** Registers a function that may touch the world. `owner` tells one tool used twice from two of one name. */
  effect(name: string, owner: object, run: ToolFunction): void;
  /** The place under these keys. */
  at(...keys: Key[]): Lowering;
  problem(type: string, msg: string, hint?: string): void;
  /** What the workflow around this place gives to each of its models. */
  readonly context: readonly Injectable<never>[];
  withContext(context: readonly Injectable<never>[]): Lowering;
}
