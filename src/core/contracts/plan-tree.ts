import type { JsonObject } from '../values/json.ts';
import type { Condition, Formula } from './formula.ts';
import type { ModelTask } from './model-task.ts';

export const PLAN_TREE_VERSION = 1;

/** What the executor runs. Every way of describing work lowers to it. */
export interface PlanTree {
  version: typeof PLAN_TREE_VERSION;
  root: GraphNode | SequenceNode;
  /** The field of a sequence's result that holds the run's answer. Anything but text is outlined. */
  answer?: string;
}

interface NodeBase {
  id: string;
  /** Every sibling that it waits for, including those that it only refers to. */
  depends_on?: string[];
  /** Siblings that the nodes inside it read. It waits for them too, but is not skipped when they are. */
  sees?: string[];
  /** With `any`, one finished dependency is enough, and a reference to a skipped one is null. */
  join?: 'all' | 'any';
  when?: Condition;
  /** Names that it and the nodes inside it can read, such as `input`. */
  with?: Record<string, Formula>;
  on_error?: {
    attempts?: number;
    /** The wait before the second attempt, which doubles for each later one. */
    backoff_ms?: number;
    /** A failure neither fails the graph nor skips dependents. */
    continue?: boolean;
    /** With `continue`: the run is whole without it, even if it was the budget that stopped it. */
    optional?: boolean;
  };
  /** In a sequence, its result is read by its id alone: it is neither the next `input` nor the outcome. */
  aside?: boolean;
  /** For each attempt. */
  timeout_ms?: number;
  /** Undoes the node if it finished and a node around it rolls back. Its `input` is the node's result. */
  compensate?: PlanNode;
}

export interface StepNode extends NodeBase {
  kind: 'step';
  component: string;
  params?: JsonObject;
  /** An object of further params. */
  args?: Formula;
  /** Port to `$inputs.<name>` or `<node>.<port>`. */
  inputs?: Record<string, string>;
  model_written?: boolean;
}

export interface AgentNode extends NodeBase {
  kind: 'agent';
  agent: string;
  instruction: string | Formula;
  /** Makes the result `{text, output}`: its answer, beside what it would otherwise give. */
  report_text?: boolean;
  inputs?: Record<string, string>;
}

export interface ModelNode extends NodeBase, ModelTask<PlanNode> {
  kind: 'model';
}

export interface ValueNode extends NodeBase {
  kind: 'value';
  value: Formula;
  /** The texts in its result's `warnings` are warnings of the run. */
  warns?: boolean;
  /** It is worked out even once the run's wall time is spent, so that what was done can still be told. */
  overtime?: boolean;
}

/** Calls one of the program's tools, or an MCP server's, named as `mcp:<server>/<tool>`. */
export interface ToolNode extends NodeBase {
  kind: 'tool';
  tool: string;
  args: Formula;
  /** A person must agree first, so the run pauses. */
  approval?: boolean;
  /** What that person is shown, in place of `args`. */
  shown?: Formula;
}

/** Pauses the run until a person answers. The result is the answer. */
export interface AskNode extends NodeBase {
  kind: 'ask';
  question: Formula;
  /** A JSON Schema for the answer. */
  schema?: JsonObject;
  /** Shown with the question. */
  details?: Formula;
}

/** Each node sees all those before it, and the latest result as `input`. The outcome is that latest one. */
export interface SequenceNode extends NodeBase {
  kind: 'sequence';
  nodes: PlanNode[];
  /** A failure always stops it. With `partial` its result is then the finished nodes' results, by id. */
  on_failure?: 'fail' | 'partial' | 'rollback';
  /** With no node finished it is skipped. Otherwise its result would be null. */
  or_skip?: boolean;
  /** What models say in it is not streamed, and is told or remembered only if it finishes. The journal keeps it. */
  hold_back?: boolean;
}

export interface GraphNode extends NodeBase {
  kind: 'graph';
  nodes: PlanNode[];
  outputs?: Record<string, string>;
  /** By default a failure skips only its dependents. The other two also stop the rest. */
  on_failure?: 'continue' | 'fail_fast' | 'rollback';
  /** A node that did not finish is null in the result. Otherwise it is left out. */
  or_null?: boolean;
}

/** Runs the first case that holds. With none and no `otherwise`, it is skipped. */
export interface BranchNode extends NodeBase {
  kind: 'branch';
  cases: { when: Condition; then: PlanNode }[];
  otherwise?: PlanNode;
}

/** The body sees `item` (also as `input`) and `index`. The result lists the bodies' results. */
export interface MapNode extends NodeBase {
  kind: 'map';
  over: Formula;
  /** Records each item as a step of this id, which the body also sees. */
  as?: string;
  body: PlanNode;
  /** Whether one item's failure stops the others. */
  fail_fast?: boolean;
}

/**
 * The body sees `index` and `previous`: the latest iteration that finished, which is then also its `input`.
 * `until` sees the body's result under its id and as `input`, and the nodes directly inside the body.
 */
export interface LoopNode extends NodeBase {
  kind: 'loop';
  body: PlanNode;
  /** What `previous` is at first, in place of null. `outputs` binds its ports. */
  start?: { result: Formula; outputs: Record<string, string> };
  /**
   * A name under which the body sees the list of its results so far, so that none need repeat the earlier ones.
   * That list is then the loop's result, even if a budget cuts it short, which leaves the run partial.
   */
  gather?: string;
  until?: Condition;
  max_iterations: number;
}

/** The nodes that do work themselves, and so leave a step's record. */
export type LeafNode = StepNode | ModelNode | ValueNode | ToolNode | AskNode;

export type PlanNode = LeafNode | AgentNode | SequenceNode | GraphNode | BranchNode | MapNode | LoopNode;
