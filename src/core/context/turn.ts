import type { Condition } from '../contracts/formula.ts';
import type { ErrorDetail } from '../errors/fabric-error.ts';
import { suggest } from '../errors/suggest.ts';
import { namesIn, nodesOf, type Expression } from '../expressions/tree.ts';
import { holds } from '../runtime/formula.ts';
import { finished } from '../runtime/outcome.ts';
import type { Place } from '../runtime/place.ts';
import { Resolver, within, type Scope } from '../runtime/scope.ts';
import { valueAt, type Json, type Key } from '../values/json.ts';
import { formatKeyPath } from '../values/key-path.ts';

/** What a rule reads as `turn`. */
export type Turn = {
  /** From 1. */
  round: number;
  /** The user's message. */
  message: string;
  /** The latest call that succeeded; null before any has. */
  last_tool: string | null;
  last_result: Json;
  /** The skills that have been read or preloaded. */
  skills: string[];
};

export const TURN = 'turn';

const TURN_KEYS: readonly string[] = ['round', 'message', 'last_tool', 'last_result', 'skills'];

/** Names under `turn` that it never holds. */
export function* checkTurnNames(condition: Expression): Iterable<ErrorDetail> {
  for (const keys of namesIn(condition)) {
    const [key = '', ...below] = withinTurn(keys) ?? ['round'];
    const isPlain = key !== 'last_result' && key !== 'skills';
    if (TURN_KEYS.includes(String(key)) && !(isPlain && below.length > 0)) continue;
    const msg = `There is no value at ${formatKeyPath(keys)}.`;
    yield { loc: [], type: 'unknown_reference', msg, hint: suggest(String(key), TURN_KEYS) };
  }
}

export function withTurn(scope: Scope, turn: Partial<Turn>): Resolver {
  return resolverWith(scope, new Map([[TURN, turn]]));
}

/** Gives the resolver too, which knows what the rule read. */
export async function ruleHolds(
  when: Condition,
  turn: Turn,
  scope: Scope,
  place: Place,
): Promise<[boolean, Resolver]> {
  const [condition, resolver] = 'call' in when ? [when, withTurn(scope, turn)] : bound(when, turn, scope);
  return [await holds(condition, resolver, place), resolver];
}

/** Each name under `turn` becomes a variable. Tools differ in what they return, so an absent field is missing, and no fault. */
function bound(when: Expression, turn: Turn, scope: Scope): [Expression, Resolver] {
  const copy = JSON.parse(JSON.stringify(when)) as Expression;
  const variables = new Map<string, Json>();
  for (const node of nodesOf(copy)) {
    const keys = node.kind === 'name' && withinTurn(node.keys);
    if (!keys) continue;
    const name = formatKeyPath(node.keys);
    variables.set(name, valueAt(turn, keys) ?? null);
    node.keys = [name, 'result'];
  }
  return [copy, resolverWith(scope, variables)];
}

/** `turn.result.round`, as a step's result is written, means `turn.round`. */
function withinTurn([root, ...keys]: readonly Key[]): Key[] | undefined {
  if (root !== TURN) return undefined;
  return keys[0] === 'result' ? keys.slice(1) : keys;
}

function resolverWith(scope: Scope, variables: ReadonlyMap<string, Json>): Resolver {
  const nodes = [...variables].map(
    ([name, value]) => [name, finished(name, value, { basis: 'quoted', uses: new Map() })] as const,
  );
  return new Resolver(within(scope, new Map(nodes)));
}
