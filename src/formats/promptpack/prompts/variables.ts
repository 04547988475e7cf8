import { RE2JS } from 're2js';
import { messageOf, under, type ErrorDetail } from '../../../core/errors/fabric-error.ts';
import { suggest } from '../../../core/errors/suggest.ts';
import { checkAgainst } from '../../../core/json-schema/check-against.ts';
import { jsonOrNothing } from '../../../core/values/json-or-text.ts';
import { firstDifference, own, valueAt, type Json, type JsonObject } from '../../../core/values/json.ts';
import { formatKeyPath } from '../../../core/values/key-path.ts';
import type { Prompt, Variable } from '../schema.ts';
import { fieldOf, WORKFLOW_VALUES } from './render.ts';
import type { Part } from './template.ts';

type Problem = Omit<ErrorDetail, 'loc'>;

/** A prompt that the run can reach. */
export interface UsedPrompt {
  key: string;
  prompt: Prompt;
  parts: readonly Part[];
  /** The names that the run itself gives a value. */
  supplied: readonly string[];
}

const TYPES = new Set(['string', 'number', 'integer', 'boolean', 'object', 'array']);

const FILTERS: Record<string, (text: string) => string> = {
  trim: (text) => text.trim(),
  lowercase: (text) => text.toLowerCase(),
  uppercase: (text) => text.toUpperCase(),
};

/** An optional variable with no default is null, which renders as empty. */
export function defaultsOf({ variables }: Prompt): JsonObject {
  const unset = variables.filter((variable) => variable.name !== 'input' || variable.default !== undefined);
  return Object.fromEntries(unset.map((variable) => [variable.name, variable.default ?? null]));
}

/** What is wrong with the declarations, whatever values are given. */
export function* checkDeclarations({ key, prompt }: UsedPrompt): Iterable<ErrorDetail> {
  for (const [index, { binding, validation }] of prompt.variables.entries()) {
    const at = ['prompts', key, 'variables', index];
    for (const filter of filtersOf(binding).filter((name) => !own(FILTERS, name))) {
      const hint = suggest(filter, Object.keys(FILTERS));
      const msg = `There is no filter "${filter}".`;
      yield { loc: [...at, 'binding', 'filter'], type: 'unknown_filter', msg, hint };
    }
    try {
      if (validation?.pattern) RE2JS.compile(RE2JS.translateRegExp(validation.pattern));
    } catch (error) {
      const hint = 'Patterns are RE2, which has no look-around and no back-references.';
      yield { loc: [...at, 'validation', 'pattern'], type: 'invalid_pattern', msg: messageOf(error), hint };
    }
  }
}

/** The given values, with bindings filled and each in its declared type, and all that is wrong with them. */
export function admitVariables(
  used: readonly UsedPrompt[],
  given: JsonObject,
): { variables: JsonObject; problems: ErrorDetail[] } {
  const values = new Map(Object.entries(given).filter(([, value]) => value !== null));
  const problems: ErrorDetail[] = [];
  for (const one of used) {
    const faulty = new Set<string>();
    for (const variable of one.prompt.variables) {
      const { name } = variable;
      const value = own(given, name) ?? boundValue(variable, given);
      if (value !== undefined) values.set(name, typed(value, variable.type));
      const found =
        value === undefined ? checkAbsent(variable, one) : checkValue(variable, values.get(name)!);
      if (found.length > 0) faulty.add(name);
      problems.push(...found.map((problem) => ({ ...problem, loc: [name] })));
    }
    problems.push(...checkPlaceholders(one, values, faulty));
  }
  const distinct = new Map(problems.map((problem) => [`${problem.type} ${String(problem.loc)}`, problem]));
  return { variables: Object.fromEntries(values), problems: [...under(['variables'], distinct.values())] };
}

/** The host gives a binding's source as a variable named for its kind. Nothing is read from the environment. */
function boundValue({ binding, name }: Variable, given: JsonObject): Json | undefined {
  if (binding?.kind === undefined) return undefined;
  const value = fieldOf(valueAt(given, [binding.kind]), [binding.field ?? name]) ?? undefined;
  if (typeof value !== 'string') return value;
  return filtersOf(binding).reduce((text, filter) => FILTERS[filter]!(text), value);
}

function filtersOf(binding: Variable['binding']): string[] {
  return binding?.filter?.split(/[|,\s]+/).filter(Boolean) ?? [];
}

/** A command line has only text, so text stands for the value that it spells. */
function typed(value: Json, type: string): Json {
  if (typeof value !== 'string' || type === 'string' || !TYPES.has(type)) return value;
  return jsonOrNothing(value) ?? value;
}

function checkAbsent(variable: Variable, { key, supplied }: UsedPrompt): Problem[] {
  const { name, binding, description } = variable;
  const isSupplied = name === 'input' || supplied.includes(name);
  if (!variable.required || variable.default !== undefined || isSupplied) return [];
  const msg = `The prompt "${key}" needs the variable "${name}".`;
  if (binding?.kind === undefined) return [{ type: 'missing', msg, hint: description }];
  const hint = `Give it, or give "${binding.kind}" as an object with the field "${binding.field ?? name}".`;
  return [{ type: 'unbound_variable', msg, hint }];
}

function checkValue({ type, validation = {} }: Variable, value: Json): Problem[] {
  const { pattern, enum: allowed, min_length: minLength, max_length: maxLength, ...range } = validation;
  const limits = { ...range, minLength, maxLength, minItems: minLength, maxItems: maxLength };
  const schema = Object.entries({ type, ...limits }).filter(([, limit]) => limit !== undefined);
  const problems: Problem[] = TYPES.has(type)
    ? checkAgainst(Object.fromEntries(schema) as JsonObject, value)
    : [];
  if (problems.length > 0) return problems;
  const shown = JSON.stringify(value);
  if (allowed?.every((option) => firstDifference(option, value))) {
    const msg = `Expected one of ${allowed.map((option) => JSON.stringify(option)).join(', ')}, but got ${shown}.`;
    return [{ type: 'literal_error', msg }];
  }
  if (!pattern || typeof value !== 'string') return [];
  if (RE2JS.compile(RE2JS.translateRegExp(pattern)).matcher(value).find()) return [];
  return [
    { type: 'string_pattern_mismatch', msg: `Expected text of the form ${pattern}, but got ${shown}.` },
  ];
}

function* checkPlaceholders(
  { key, prompt, parts, supplied }: UsedPrompt,
  values: ReadonlyMap<string, Json>,
  faulty: ReadonlySet<string>,
): Iterable<ErrorDetail> {
  const defaults = defaultsOf(prompt);
  const settled = new Set(['input', ...WORKFLOW_VALUES, ...supplied, ...faulty]);
  for (const keys of parts.filter((part) => typeof part !== 'string')) {
    const name = String(keys[0]);
    const root = values.get(name) ?? own(defaults, name);
    if (settled.has(name) || root === null || fieldOf(root, keys.slice(1)) !== undefined) continue;
    const msg = `The prompt "${key}" reads ${formatKeyPath(keys)}, which has no value.`;
    yield { loc: root === undefined ? [name] : keys, type: 'missing', msg };
  }
}
