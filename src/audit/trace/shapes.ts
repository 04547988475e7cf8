import type { PlanNode } from '../../core/contracts/plan-tree.ts';
import { nameOf } from '../../core/runtime/graph.ts';
import { patternOf } from '../../core/runtime/paths.ts';
import type { RunRecord } from '../../adapters/store/run-record.ts';

const GROUP_NAMES = { sequence: 'sequence', graph: 'parallel', branch: 'branch', map: 'map', loop: 'loop' };

/** A node of a program's tree, and the pattern of the paths at which it runs. */
export interface Shape {
  node: PlanNode;
  pattern: string;
  /** Whether it undoes the node that its path lies inside. */
  isCompensation: boolean;
  /** Without its compensation. */
  parts: Shape[];
}

/** What a program declared, which says what its steps' records cannot. Any other run has no shapes. */
export class Shapes {
  readonly root: Shape | undefined;
  readonly #byPattern = new Map<string, Shape>();

  constructor({ journal }: RunRecord) {
    const { target } = journal.start.request;
    this.root = target.kind === 'tree' ? this.#add(target.tree.root, '') : undefined;
  }

  at(path: string): Shape | undefined {
    return this.#byPattern.get(patternOf(path));
  }

  /** Such as `loop`, for a node that only holds others. */
  groupAt(path: string): string | undefined {
    const kind = this.at(path)?.node.kind;
    return kind && kind in GROUP_NAMES ? GROUP_NAMES[kind as keyof typeof GROUP_NAMES] : undefined;
  }

  #add(node: PlanNode, pattern: string, isCompensation = false): Shape {
    const below = (outer: string, name: string): string => (outer ? `${outer}/${name}` : name);
    const inside = 'body' in node ? `${pattern}[*]` : pattern;
    const parts = partsOf(node).map((part) => this.#add(part, below(inside, nameOf(part))));
    if (node.compensate) this.#add(node.compensate, below(pattern, node.compensate.id), true);
    const shape = { node, pattern, isCompensation, parts };
    this.#byPattern.set(pattern, shape);
    return shape;
  }
}

function partsOf(node: PlanNode): PlanNode[] {
  if ('nodes' in node) return node.nodes;
  if ('body' in node) return [node.body];
  if (node.kind !== 'branch') return [];
  return [...node.cases.map(({ then }) => then), ...(node.otherwise ? [node.otherwise] : [])];
}
