import { expect, test } from 'vitest';
import { renderQuestion } from '../../src/cli/output/questions.ts';
import { answerSchema } from '../../src/formats/promptpack/workflow/caller.ts';

test.each([
  [answerSchema({ state: 'a', events: ['Approve', 'Send back'] }), ['Approve', "'Send back'"]],
  [{ enum: [1, '1'] }, ['1', `'"1"'`]],
  [{ anyOf: [{ const: 'a' }, { type: 'number' }] }, ['VALUE']],
])('a question prints a command for each choice, case %#', (schema, answers) => {
  const question = { kind: 'question', text: 'Which?', path: 'ask', schema };
  const text = renderQuestion(question, ['last'], { bold: String, width: 80 });
  expect([...text.matchAll(/--answer (.*)/g)].map(([, answer]) => answer)).toEqual(answers);
  expect(text.includes('VALUE is')).toBe(answers[0] === 'VALUE');
});
