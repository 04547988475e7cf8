import { expect, test } from 'vitest';
import { argumentsOf, parseJson } from '../../../src/adapters/models/wire-values.ts';
import { parseParams } from '../../../src/cli/arguments/params.ts';
import { readJsonReply } from '../../../src/core/agents/reply-json.ts';
import { readCalls } from '../../../src/core/agents/tool-loop/read-calls.ts';
import { parseAnswer } from '../../../src/fabric/parse-answer.ts';
import { dataOf } from '../../../src/formats/org-chart/reply.ts';
import { INPUT, lookUp } from '../../../src/formats/promptpack/compositions/references.ts';

/** 2^53 + 1, the first whole number that a double cannot hold. */
const ID = '9007199254740993';
const text = `{"id": ${ID}}`;
const reply = { text, tool_calls: [], finish_reason: 'stop' };

function argumentsIn(written) {
  const calls = [{ id: 'c', name: 'find', arguments: written }];
  const rules = { round: 0, offered: ['find'], maxCalls: 1, maxDepth: 8 };
  return readCalls({ ...reply, tool_calls: calls }, rules)[0].args;
}

test.each([
  ['--param', () => parseParams([`id=${ID}`], {})],
  ['--answer', () => parseAnswer(text, { text: 'Which?', schema: { type: 'object' } })],
  ["a model's reply", () => readJsonReply(reply, 8).value],
  ["a tool's arguments", () => argumentsIn(text)],
  [
    'arguments sent as an object',
    () => argumentsIn(argumentsOf(parseJson(`{"function": {"arguments": ${text}}}`))),
  ],
  ["a role's reply", () => dataOf({ text })],
  ["a composition's input", () => lookUp({ [INPUT]: text }, 'input').value],
])('a long id keeps its digits in %s', (_, read) => {
  expect(read()).toEqual({ id: ID });
});
