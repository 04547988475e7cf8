import { create, parseDependencies, type MathJsInstance, type MathNode } from 'mathjs/number';
import { errorFrom, FabricError, messageOf, type ErrorDetail } from '../errors/fabric-error.ts';
import { COL_HINT, findMistakes, maskTexts, type Mistake } from './mistakes.ts';
import type { Expression } from './tree.ts';
import { toTree, tooDeep } from './whitelist.ts';

const MAX_BRACKETS = 50;

let parser: MathJsInstance['parse'] | undefined;

/** Throws a `params` error, located from the expression, unless it is in Heddle's subset of mathjs. */
export function parseExpression(source: string, maxChars = 4000): Expression {
  if (source.length > maxChars)
    throw FabricError.of('params', {
      type: 'limit_exceeded',
      msg: `The expression has ${source.length} characters, and the limit is ${maxChars}.`,
      hint: 'Split it over several steps, or raise limits.expression_chars in fabric.md.',
    });
  if (source.trim() === '')
    throw FabricError.of('params', { type: 'expression_syntax', msg: 'The expression is empty.' });
  if (bracketDepth(source) > MAX_BRACKETS) throw tooDeep();
  const mistakes = findMistakes(source);
  if (mistakes.length > 0) throw syntaxError(mistakes);
  return toTree(parseWithMathjs(source), (msg, hint, near) => {
    const index = near ? maskTexts(source).search(near) : -1;
    return syntaxError([{ index, msg, hint }]);
  });
}

function parseWithMathjs(source: string): MathNode {
  parser ??= createParser();
  // To mathjs a line break starts a second expression.
  const masked = maskTexts(source);
  const oneLine = source.replace(/[\r\n]/g, (end, index: number) => (masked[index] === end ? ' ' : end));
  try {
    return parser(oneLine);
  } catch (error) {
    if (error instanceof RangeError) throw tooDeep();
    const index = Math.min(((error as { char?: number }).char ?? 0) - 1, source.length);
    const msg = messageOf(error).replace(/ \(char \d+\)$/, '');
    throw syntaxError([{ index, msg: msg.slice(0, 100), hint: hintFor(msg) }]);
  }
}

function createParser(): MathJsInstance['parse'] {
  const { parse } = create({ parseDependencies: parseDependencies! });
  // By default only Latin and Greek letters may be in a name.
  parse.isAlpha = (character) => /^[\p{L}\p{M}_]$/u.test(character);
  return parse;
}

function hintFor(message: string): string | undefined {
  if (message.includes('operator ,')) return 'Write a number with no separator, and a list as [1, 2].';
  if (message.includes('escape')) return 'Write a backslash in a text as \\\\.';
  if (/end of|Parenthesis|End of/.test(message))
    return 'Look for an open bracket or quote, or a missing value.';
  return COL_HINT;
}

function bracketDepth(source: string): number {
  let depth = 0;
  let deepest = 0;
  for (const character of maskTexts(source)) {
    if ('([{'.includes(character)) deepest = Math.max(deepest, ++depth);
    else if (')]}'.includes(character)) depth--;
  }
  return deepest;
}

function syntaxError(mistakes: readonly Mistake[]): FabricError {
  const details = mistakes.map(({ index, msg, hint }): ErrorDetail => {
    const place = index < 0 ? '' : ` (character ${index + 1})`;
    return { loc: [], type: 'expression_syntax', msg: `${msg}${place}.`, hint };
  });
  return errorFrom('params', details, 'The expression is not valid.');
}
