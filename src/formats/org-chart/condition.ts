import { FabricError } from '../../core/errors/fabric-error.ts';
import { parseExpression } from '../../core/expressions/parse.ts';
import type { Expression } from '../../core/expressions/tree.ts';
import { keysOf, stepNumber, wholePath } from './references.ts';

/** A value that a check reads. With `truth`, only whether JavaScript would take it for true. */
export type Operand = { template: string; truth: boolean };

export interface Check {
  when: Expression;
  /** By the names that `when` uses. */
  operands: Map<string, Operand>;
}

const TEXT = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const PATH = String.raw`[\p{L}_][\p{L}\p{N}_]*(?:\??\.[\p{L}\p{N}_]+|\[(?:\d+|"[^"]*"|'[^']*')\])*`;
const BRACED = String.raw`\$\{\s*(?:input|step_\d+_result)(?:\.[\p{L}\p{N}_-]+)*\s*\}`;
const NUMBER = String.raw`\d+(?:\.\d+)?(?:[eE][-+]?\d+)?`;
const TOKEN = new RegExp(
  String.raw`(${TEXT})|(${BRACED})|\$?(${PATH})|${NUMBER}|[=!]==?|&&|\|\||\$\{|[!}]`,
  'gu',
);
const NEGATED = new RegExp(String.raw`(${TEXT})|(?:not\s+)+slot\d+`, 'gu');
const NOTHING = 'nothing';
const SPELLINGS = new Map(
  Object.entries({
    '===': '==',
    '!==': '!=',
    '&&': 'and',
    '||': 'or',
    '!': 'not',
    '${': '(',
    '}': ')',
    // Our parser refuses a comparison with null, which `decided` rewrites.
    null: NOTHING,
    undefined: NOTHING,
    ...Object.fromEntries(['true', 'false', 'and', 'or', 'not'].map((word) => [word, word])),
  }),
);
const COMPARISONS = ['==', '!=', '<', '<=', '>', '>='];

/** Translates a check in JavaScript's spelling. Throws a `params` error if it cannot. */
export function readCheck(source: string): Check {
  const templates: string[] = [];
  const slot = (template: string): string => ` slot${templates.push(template) - 1} `;
  const ours = source.replace(TOKEN, (token, text?: string, braced?: string, path?: string) => {
    if (text) return text.includes('${') ? slot(text.slice(1, -1)) : text;
    if (SPELLINGS.has(token)) return ` ${SPELLINGS.get(token)} `;
    if (braced) return slot(braced);
    return path ? slot(`\${${checked(path)}}`) : token;
  });
  const operands = new Map<string, Operand>();
  const name = (placeholder: string, truth: boolean): Expression => {
    if (placeholder === NOTHING) return literal(truth ? false : null);
    const template = templates[Number(placeholder.slice('slot'.length))];
    if (template === undefined) throw unreadable(source);
    const words = (wholePath(template) ?? 'text').trim().replace(/\W+/g, '_');
    let id = truth ? `is_${words}` : `${words}_value`;
    while ((operands.get(id)?.template ?? template) !== template) id += '_';
    operands.set(id, { template, truth });
    return { kind: 'name', keys: [id, 'result'] };
  };
  return { when: translate(parsed(ours, source), true, name, source), operands };
}

function checked(path: string): string {
  const [variable = ''] = keysOf(path);
  if (variable === 'input' || stepNumber(variable) !== undefined) return path;
  throw FabricError.of('params', {
    type: 'unknown_reference',
    msg: `A check cannot read "${variable}".`,
    hint: 'It can read input and step_N_result. Put a text in quotes.',
  });
}

function parsed(ours: string, source: string): Expression {
  try {
    // `!` binds more tightly than our `not`.
    return parseExpression(ours.replace(NEGATED, (part, text?: string) => text ?? `(${part})`));
  } catch (error) {
    // Its wording and positions are those of the translation, which the author never saw.
    throw FabricError.is(error) ? unreadable(source) : error;
  }
}

function unreadable(source: string): FabricError {
  return FabricError.of('params', {
    type: 'expression_syntax',
    msg: `The check ${JSON.stringify(source)} is not an expression that Heddle reads.`,
    hint: 'Use paths, literals, arithmetic, comparisons, !, && and ||, with no function calls.',
  });
}

/** `truth` says that the place needs true or false. */
function translate(
  node: Expression,
  truth: boolean,
  name: (placeholder: string, truth: boolean) => Expression,
  source: string,
): Expression {
  const inner = (part: Expression, asTruth: boolean): Expression => translate(part, asTruth, name, source);
  const number = (value: Expression): Expression =>
    truth ? orElse({ kind: 'binary', operator: '!=', left: value, right: literal(0) }, false) : value;
  switch (node.kind) {
    case 'literal':
      return truth ? literal(Boolean(node.value)) : node;
    case 'name':
      return name(String(node.keys[0]), truth);
    case 'unary':
      if (node.operator === 'not') return { ...node, operand: inner(node.operand, true) };
      return number({ ...node, operand: inner(node.operand, false) });
    case 'binary': {
      const joins = node.operator === 'and' || node.operator === 'or';
      // In JavaScript `a || 0` gives one of its sides, and here it would give true or false.
      if (joins && !truth) throw unreadable(source);
      const both = { ...node, left: inner(node.left, joins), right: inner(node.right, joins) };
      if (joins) return both;
      return COMPARISONS.includes(node.operator) ? decided(both) : number(both);
    }
    default:
      throw unreadable(source);
  }
}

/** Our comparisons leave a missing value undecided. In a check it equals only `null`. */
function decided(comparison: Extract<Expression, { kind: 'binary' }>): Expression {
  const { operator, left, right } = comparison;
  if (operator !== '==' && operator !== '!=') return orElse(comparison, false);
  const missing = (side: Expression): Expression => ({ kind: 'call', name: 'is_missing', args: [side] });
  const isNull = (side: Expression): boolean => side.kind === 'literal' && side.value === null;
  const equal: Expression =
    isNull(left) || isNull(right)
      ? missing(isNull(left) ? right : left)
      : orElse({ ...comparison, operator: '==' }, false);
  return operator === '==' ? equal : { kind: 'unary', operator: 'not', operand: equal };
}

function orElse(value: Expression, fallback: boolean): Expression {
  return { kind: 'call', name: 'coalesce', args: [value, literal(fallback)] };
}

function literal(value: boolean | number | null): Expression {
  return { kind: 'literal', value };
}
