import { parseExpression } from '../expressions/parse.ts';
import type { Expression } from '../expressions/tree.ts';
import type { Key } from '../values/json.ts';

const TEXT_OR_PARAMS = /"(?:[^"\\]|\\.)*"|'[^']*'|\$params\./g;

/** Reads a step's condition, in which `$params.x` is the name `params.x`. */
export function parseWhen(text: string, maxChars: number): Expression {
  const named = text.replace(TEXT_OR_PARAMS, (found) => (found === '$params.' ? ' params.' : found));
  return parseExpression(named, maxChars);
}

/** The pipeline's param that a name in a condition stands for. A step may be called `params` too. */
export function paramIn([first, name]: readonly Key[]): string | undefined {
  return first === 'params' && name !== undefined && name !== 'result' ? String(name) : undefined;
}
