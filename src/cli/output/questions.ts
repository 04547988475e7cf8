import type { Pending } from '../../core/contracts/run.ts';
import { isList, isObject, type JsonObject } from '../../core/values/json.ts';
import { shortPathOf } from '../../fabric/answers.ts';
import { printable, type Style } from './style.ts';
import { wrapAfter } from './wrap.ts';

/**
 * A question, and the command that answers it. `resume` is the command's words up to the answer.
 * It always names the question, so that run twice it cannot answer the next one.
 */
export function renderQuestion(question: Pending, resume: readonly string[], { bold, width }: Style): string {
  const { kind, text, details, schema, path } = question;
  const command = ['heddle', 'resume', ...resume, '--question', shortPathOf(path)].map(quoted).join(' ');
  const isYesOrNo = kind === 'approval' || schema?.type === 'boolean';
  const lines = [
    details !== undefined && `Details: ${JSON.stringify(details)}`,
    !isYesOrNo && schema && `VALUE is ${describeSchema(schema)}`,
    ...(isYesOrNo ? ['yes', 'no'] : ['VALUE']).map((answer) => `${command} --answer ${answer}`),
  ];
  return [
    wrapAfter(`${bold(kind === 'approval' ? 'Approval needed:' : 'Question:')} `, printable(text), width),
    ...lines.flatMap((line) => (line ? `  ${printable(line)}` : [])),
  ].join('\n');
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
