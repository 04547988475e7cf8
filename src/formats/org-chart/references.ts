import type { State } from '../../core/contracts/program.ts';
import { substitute } from '../../core/plan/references.ts';
import { leaves, type Json, type Key } from '../../core/values/json.ts';
import { asText, fieldAt } from './reply.ts';

const EMBEDDED = /\$\{([^{}]*)\}/g;
/** `$5` and `$HOME` are text: without braces, only a variable's name starts a reference. */
const WHOLE = /^(?:\$\{([^{}]*)\}|\$((?:input|step_\d+_result)(?:[.[]\S*)?))$/;

/** The keys of `a.0.b`, `a[0].b` or `a["b"]`. */
export function keysOf(path: string): string[] {
  return path
    .trim()
    .replace(/\[["']?([^[\]"']*)["']?\]/g, '.$1')
    .split(/\??\./);
}

/** The N of `step_N_result`. */
export function stepNumber(variable: string): number | undefined {
  const digits = /^step_(0|[1-9]\d*)_result$/.exec(variable)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

export function wholePath(text: string): string | undefined {
  const match = WHOLE.exec(text.trim());
  return match?.[1] ?? match?.[2];
}

export function* pathsIn(template: Json): Iterable<{ loc: readonly Key[]; path: string }> {
  for (const [loc, text] of leaves(template)) {
    if (typeof text !== 'string') continue;
    const whole = wholePath(text);
    const paths = whole === undefined ? [...text.matchAll(EMBEDDED)].map((match) => match[1]!) : [whole];
    for (const path of paths) yield { loc, path };
  }
}

/** A text that is only a path, or holds a step's result by name, but lacks the `$` that would fill it in. */
export function barePath(text: string): string | undefined {
  if (wholePath(text) !== undefined) return undefined;
  if (wholePath(`$${text.trim()}`) !== undefined && !text.includes('{')) return text.trim();
  return /\bstep_\d+_result(?:\.\w+)*|(?<=\{\s?)input(?:\.\w+)+/.exec(text.replace(EMBEDDED, ' '))?.[0];
}

/** Why a path can have no value in top-level step `top`, if that is certain. */
export function faultOf(path: string, top: number): 'unknown' | 'forward' | undefined {
  const [variable = ''] = keysOf(path);
  const step = stepNumber(variable);
  if (step === undefined) return variable === 'input' ? undefined : 'unknown';
  return step < top ? undefined : 'forward';
}

/** Top-level step N is the node `step_N`, which is in scope only once it has ended. */
export function lookUp(state: State, path: string): Json | undefined {
  const [variable = '', ...keys] = keysOf(path);
  const step = stepNumber(variable);
  if (step !== undefined) return fieldAt(state[`step_${step}`], keys);
  return variable === 'input' ? fieldAt(state.payload, keys) : undefined;
}

export function missing(state: State, paths: readonly string[]): string[] {
  const absent = paths.filter((path) => lookUp(state, path) === undefined);
  return absent.map((path) => `\${${path}} has no value, so it is empty.`);
}

/** In one pass, so that a `${…}` inside a value stays text. */
export function resolve(template: Json, state: State): Json {
  return substitute(template, (text) => {
    const whole = wholePath(text);
    if (whole !== undefined) return lookUp(state, whole) ?? null;
    return text.replace(EMBEDDED, (_, path: string) => asText(lookUp(state, path)));
  });
}
