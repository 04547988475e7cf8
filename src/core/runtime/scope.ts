import type { Basis } from '../contracts/answer.ts';
import { inlineHandle } from '../contracts/artifact.ts';
import { FabricError } from '../errors/fabric-error.ts';
import { suggest } from '../errors/suggest.ts';
import { evaluateCondition } from '../expressions/condition.ts';
import type { Expression } from '../expressions/tree.ts';
import { paramNameIn, parseSource, referenceIn, substitute } from '../plan/references.ts';
import { paramIn } from '../plan/when.ts';
import { isObject, own, valueAt, type Json, type JsonObject, type Key } from '../values/json.ts';
import { formatKeyPath, startsWith } from '../values/key-path.ts';
import type { StateView } from './effects.ts';
import {
  isFinished,
  producerOf,
  type Finished,
  type NodeOutcome,
  type Parts,
  type Value,
  type Values,
} from './outcome.ts';
import { isInside } from './paths.ts';

const WHOLE_RESULT = ['result'];
/** A larger group stands for the steps inside it, or the records of a map over a map would grow quadratically. */
const MAX_PARTS_LISTED = 100;

/** What a node can see: its plan's inputs and params, its siblings, and those of the nodes around it. */
export interface Scope {
  inputs: Values;
  params?: JsonObject | undefined;
  /** Whether any of the params came from what a model said. */
  paramsQuoted?: boolean | undefined;
  nodes: Parts;
  outer?: Scope;
}

export function within(outer: Scope, nodes: Parts): Scope {
  return { inputs: outer.inputs, params: outer.params, paramsQuoted: outer.paramsQuoted, nodes, outer };
}

export function findNode(scope: Scope | undefined, id: string): NodeOutcome | undefined {
  return scope && (scope.nodes.get(id) ?? findNode(scope.outer, id));
}

export function withName(outer: Scope, name: string, outcome: NodeOutcome): Scope {
  return within(outer, new Map<string, NodeOutcome>().set(name, outcome));
}

function namesIn(scope: Scope | undefined): string[] {
  return scope ? [...namesIn(scope.outer), ...scope.nodes.keys()] : [];
}

export function stateOf(scope: Scope): StateView {
  return {
    names: () => [...new Set(namesIn(scope))],
    read(name) {
      const node = findNode(scope, name);
      return node && (isFinished(node) ? node.result : null);
    },
  };
}

/** Looks things up for one node, and remembers whose results it used. */
export class Resolver {
  readonly used = new Map<string, Basis>();
  /** Whether a value that it filled in came from a model or another impure source. */
  resolvedQuoted = false;
  /** Whether it looked at such a value at all, if only for a condition. */
  sawQuoted = false;

  constructor(public scope: Scope) {}

  get basis(): Basis {
    return this.resolvedQuoted ? 'quoted' : 'computed';
  }

  /** Notes that code read the whole of a node's result. */
  use(id: string): void {
    const node = findNode(this.scope, id);
    if (node && isFinished(node) && this.#note(node, WHOLE_RESULT) === 'quoted') this.resolvedQuoted = true;
  }

  /** Fills in `$params` and references. */
  resolve<T extends Json>(value: T): T {
    return substitute(value, (text) => {
      const keys = referenceIn(text);
      return keys ? this.#require(keys) : this.#param(text);
    });
  }

  /** Fills in `$params` alone. */
  withParams<T extends Json>(value: T): T {
    return substitute(value, (text) => this.#param(text));
  }

  /** A condition that is missing does not hold. */
  holds(condition: Expression): boolean {
    return evaluateCondition(condition, (keys) => this.#inCondition(keys)) === true;
  }

  /** A source that holds nothing, such as a skipped step's port, binds nothing. */
  bind(sources: Readonly<Record<string, string>> = {}): Values {
    return Object.fromEntries(
      Object.entries(sources).flatMap(([name, text]) => {
        const value = this.#valueOf(text);
        return value ? [[name, value]] : [];
      }),
    );
  }

  #inCondition(keys: readonly Key[]): Json | undefined {
    const { params } = this.scope;
    const name = paramIn(keys);
    if (!params || !name) return this.#find(keys);
    if (this.scope.paramsQuoted) this.sawQuoted = true;
    const value = own(params, name) ?? null;
    return value === null ? null : valueAt(value, keys.slice(2));
  }

  #param(text: string): Json | undefined {
    const { params, paramsQuoted } = this.scope;
    const name = params && paramNameIn(text);
    if (name && paramsQuoted) this.resolvedQuoted = true;
    return name ? (own(params, name) ?? null) : undefined;
  }

  #valueOf(text: string): Value | undefined {
    const source = parseSource(text);
    if (!source) return undefined;
    if ('input' in source) return own(this.scope.inputs, source.input);
    const node = findNode(this.scope, source.step);
    if (!node || !isFinished(node)) return undefined;
    if (source.port !== 'result') return own(node.outputs, source.port);
    // A group or a variable has no record of its own for the port to lead back to.
    if (node.members ?? node.uses) this.#find([source.step, 'result']);
    return {
      handle: inlineHandle('json', node.result),
      from: { path: node.path, port: 'result' },
      ...(producerOf(node, ['result']).basis === 'quoted' && { quoted: true }),
    };
  }

  #find([id, ...keys]: readonly Key[]): Json | undefined {
    const node = findNode(this.scope, String(id));
    if (!node) return undefined;
    if (!isFinished(node)) return null;
    this.#note(node, keys);
    return valueAt({ result: node.result }, keys);
  }

  /** Remembers who made what is at `keys`, and gives its basis. */
  #note(node: Finished, keys: readonly Key[]): Basis {
    const { path, basis } = producerOf(node, keys);
    if (basis === 'quoted') this.sawQuoted = true;
    if (node.uses) for (const [used, itsBasis] of node.uses) this.used.set(used, itsBasis);
    else this.used.set(path, basis);
    const parts = node.origins.filter(({ at }) => startsWith(at, keys));
    const isSummed = parts.length > MAX_PARTS_LISTED;
    for (const part of parts)
      if (!isSummed || !isInside(part.path, path)) this.used.set(part.path, part.basis);
    return basis;
  }

  #require(reference: readonly Key[]): Json {
    const value = this.#find(reference);
    const node = findNode(this.scope, String(reference[0]));
    if (node && isFinished(node))
      this.resolvedQuoted ||= producerOf(node, reference.slice(1)).basis === 'quoted';
    if (value !== undefined) return value;
    const depth = reference.findIndex((_, index) => this.#find(reference.slice(0, index + 1)) === undefined);
    const parent = this.#find(reference.slice(0, depth));
    throw FabricError.of('params', {
      type: 'unknown_reference',
      msg: `There is nothing at ${formatKeyPath(reference.slice(0, depth + 1))}.`,
      hint: isObject(parent) ? suggest(String(reference[depth]), Object.keys(parent)) : undefined,
    });
  }
}
