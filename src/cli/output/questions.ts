import type { Pending } from '../../core/contracts/run.ts';
import { isList, isObject, type Json, type JsonObject } from '../../core/values/json.ts';
import { shortPathOf } from '../../fabric/answers.ts';
import { parseAnswer } from '../../fabric/parse-answer.ts';
import { printable, type Style } from './style.ts';
import { wrapAfter } from './wrap.ts';

const MAX_CHOICES = 8;

/**
 * A question, and the command that answers it. `resume` is the command's words up to the answer.
 * It always names the question, so that run twice it cannot answer the next one.
 */
export function renderQuestion(question: Pending, resume: readonly string[], { bold, width }: Style): string {
  const { kind, text, details, schema, path } = question;
  const command = ['heddle', 'resume', ...resume, '--question', shortPathOf(path)].map(quoted).join(' ');
  const isYesOrNo = kind === 'approval' || schema?.type === 'boolean';
  const choices = isYesOrNo ? ['yes', 'no'] : choicesOf(question);
  const lines = [
    details !== undefined && `Details: ${JSON.stringify(details)}`,
    !choices && schema && `VALUE is ${describeSchema(schema)}`,
    ...(choices ?? ['VALUE']).map((answer) => `${command} --answer ${quoted(answer)}`),
  ];
  return [
    wrapAfter(`${bold(kind === 'approval' ? 'Approval needed:' : 'Question:')} `, printable(text), width),
    ...lines.flatMap((line) => (line ? `  ${printable(line)}` : [])),
  ].join('\n');
}

/** The few answers that a schema names, each as `--answer` reads it. */
function choicesOf(question: Pending): string[] | undefined {
  const values = valuesIn(question.schema ?? null);
  if (values.length === 0 || values.length > MAX_CHOICES) return undefined;
  return values.map((value) =>
    typeof value === 'string' && parseAnswer(value, question) === value ? value : JSON.stringify(value),
  );
}

/** Objects may stand beside the choices as their long form. Any other open alternative makes it no choice. */
function valuesIn(schema: Json): readonly Json[] {
  if (!isObject(schema)) return [];
  if (isList(schema.enum)) return schema.enum;
  if (schema.const !== undefined) return [schema.const];
  if (schema.type === 'null') return [null];
  const options = schema.anyOf ?? schema.oneOf ?? null;
  const named = (isList(options) ? options : [])
    .filter((one) => !isObject(one) || one.type !== 'object')
    .map(valuesIn);
  const values = named.some((some) => some.length === 0) ? [] : named.flat();
  return values.some((value) => value !== null) ? values : [];
}

function describeSchema({ $schema, ...schema }: JsonObject): string {
  if (isList(schema.enum)) return `one of: ${schema.enum.map((value) => JSON.stringify(value)).join(', ')}`;
  const isPlain = Object.keys(schema).length === 1 && !isObject(schema.type) && !isList(schema.type);
  if (isPlain && schema.type === 'string') return 'any text';
  return isPlain && schema.type === 'number' ? 'a number' : `JSON that fits ${JSON.stringify(schema)}`;
}

/** As one word for a POSIX shell. */
function quoted(word: string): string {
  return /^[\w./:@=-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}
