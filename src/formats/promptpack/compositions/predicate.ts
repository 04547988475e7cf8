import type { Formula } from '../../../core/contracts/formula.ts';
import type { State } from '../../../core/contracts/program.ts';
import { FabricError } from '../../../core/errors/fabric-error.ts';
import type { BinaryOperator, Expression } from '../../../core/expressions/tree.ts';
import { shorten } from '../../../core/grounding/formats.ts';
import { isList, isObject, own, type Json, type JsonObject } from '../../../core/values/json.ts';
import type { Predicate } from '../schema.ts';
import { lookUp, wholePath } from './references.ts';

type Test = Extract<Predicate, { path: string }>;

const OPERANDS = 'at';
const MAX_SHOWN = 60;

const ORDERINGS: Record<string, BinaryOperator> = {
  less_than: '<',
  less_than_or_equals: '<=',
  greater_than: '>',
  greater_than_or_equals: '>=',
};

/**
 * A predicate as an expression over the names that `operandsFor` binds. Equality compares canonical JSON,
 * which is deep and never null. So the expression is null only when it comes to order what is not a number.
 */
export function translate(predicate: Predicate): Expression {
  if ('not' in predicate) return not(translate(predicate.not));
  if ('all_of' in predicate) return joined('and', predicate.all_of);
  if ('any_of' in predicate) return joined('or', predicate.any_of);
  const operand = (form: string): Expression => ({
    kind: 'name',
    keys: [OPERANDS, 'result', pathOf(predicate), form],
  });
  if ('exists' in predicate) return predicate.exists ? operand('exists') : not(operand('exists'));

  const { op, value } = predicate;
  const ordering = own(ORDERINGS, op);
  if (ordering) return binary(ordering, operand('number'), literal(typeof value === 'number' ? value : null));
  const json = operand('json');
  if (op === 'equals' || op === 'not_equals')
    return binary(op === 'equals' ? '==' : '!=', json, literal(canonical(value)));
  const isListed = amongst(json, isList(value) ? value : [value]);
  return op === 'in' ? isListed : not(isListed);
}

export function operandsFor(predicate: Predicate): Record<string, Formula> {
  return { [OPERANDS]: { call: 'promptpack.operands', with: pathsOf(predicate) } };
}

export function pathsOf(predicate: Predicate): string[] {
  return [...new Set(testsIn(predicate).map(pathOf))];
}

export function orderedPaths(predicate: Predicate): string[] {
  return pathsOf({ all_of: testsIn(predicate).filter((test) => 'op' in test && own(ORDERINGS, test.op)) });
}

/** What an expression needs to know of the value at each path. An unresolved one is null. */
export function operands(state: State, paths: Json): JsonObject {
  return Object.fromEntries(
    (paths as string[]).map((path) => {
      const found = lookUp(state, path);
      const value = 'value' in found ? found.value : null;
      const number = typeof value === 'number' ? value : null;
      return [path, { exists: 'value' in found, json: canonical(value), number }];
    }),
  );
}

/** Fails a branch that could not be decided, and says which of the ordered paths hold no number. */
export function undecided(state: State, paths: Json): never {
  const faults = (paths as string[]).flatMap((path) => {
    const found = lookUp(state, path);
    if ('missing' in found) return [`\${${path}} has no value`];
    const shown = shorten(canonical(found.value), MAX_SHOWN);
    return typeof found.value === 'number' ? [] : [`\${${path}} is ${shown}`];
  });
  throw FabricError.of('data', {
    type: 'float_type',
    msg: `Only numbers can be ordered, but ${faults.join(' and ') || "the predicate's value is not one"}.`,
    hint: 'Give the step an output_schema that asks for a number, or test with "exists" first.',
  });
}

export function not(operand: Expression): Expression {
  return { kind: 'unary', operator: 'not', operand };
}

/** Left to right. `null and false` is false, so after a part that may be null a conditional keeps it null. */
function joined(operator: 'and' | 'or', parts: readonly Predicate[]): Expression {
  if (parts.length <= 1) return parts[0] ? translate(parts[0]) : literal(operator === 'and');
  const [first, rest] = halves(parts);
  const [left, right] = [joined(operator, first), joined(operator, rest)];
  if (orderedPaths({ all_of: first }).length === 0) return binary(operator, left, right);
  return operator === 'and'
    ? { kind: 'conditional', test: left, then: right, otherwise: literal(false) }
    : { kind: 'conditional', test: left, then: literal(true), otherwise: right };
}

function amongst(json: Expression, values: readonly Json[]): Expression {
  if (values.length === 0) return literal(false);
  if (values.length === 1) return binary('==', json, literal(canonical(values[0]!)));
  const [first, rest] = halves(values);
  return binary('or', amongst(json, first), amongst(json, rest));
}

/** Splitting in the middle keeps a long list's tree shallow. */
function halves<T>(items: readonly T[]): [T[], T[]] {
  const middle = Math.ceil(items.length / 2);
  return [items.slice(0, middle), items.slice(middle)];
}

function testsIn(predicate: Predicate): Test[] {
  if ('not' in predicate) return testsIn(predicate.not);
  if ('all_of' in predicate) return predicate.all_of.flatMap(testsIn);
  return 'any_of' in predicate ? predicate.any_of.flatMap(testsIn) : [predicate];
}

function pathOf({ path }: Test): string {
  return wholePath(path) ?? path;
}

function canonical(value: Json): string {
  if (isList(value)) return `[${value.map(canonical).join(',')}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const fields = Object.entries(value).map(([key, field]) => `${JSON.stringify(key)}:${canonical(field)}`);
  return `{${fields.sort().join(',')}}`;
}

function binary(operator: BinaryOperator, left: Expression, right: Expression): Expression {
  return { kind: 'binary', operator, left, right };
}

function literal(value: number | string | boolean | null): Expression {
  return { kind: 'literal', value };
}
