import fc from 'fast-check';
import { expect, test } from 'vitest';
import { holdsNumeral } from '../../../src/core/grounding/numerals.ts';
import { Draft } from '../../../src/fabric/events/draft.ts';

function shown(text, size, reveal = 'words') {
  const pieces = [];
  const draft = new Draft(reveal, (piece) => pieces.push(piece));
  for (let at = 0; at < text.length; at += size) draft.add(text.slice(at, at + size));
  draft.finish(text);
  return pieces;
}

test.each([
  ['The mean is 4,201.5 g, or {{ all.result.mean | round:2 }} in all.', 'The mean is … g, or … in all.'],
  ['It rose by a third to one point five million, twice the rest.', 'It rose by … to … …, … the rest.'],
  ['About f**iv**e or &#52;2 or s<!-- -->i<!-- -->x of them are.', 'About … or … or … of them are.'],
  ['Cut off at {{all.result 12', 'Cut off at …'],
  ['<think>It is 7.</think>\nSomeone often weighs more.', 'Someone often weighs more.'],
])('%s is shown alike, however it is cut', (text, expected) => {
  for (const size of [1, 2, 3, 7, 100]) expect(shown(text, size).join('')).toBe(expected);
});

test('words are passed on before the reply ends, and with `all` so are numbers', () => {
  expect(shown('Gentoo are the heaviest of all.', 1).slice(0, 2)).toEqual(['Gentoo ', 'are ']);
  expect(shown('It is 42.', 3, 'all')).toEqual(['It ', 'is ', '42.']);
});

test('no mixture of words, numbers and markup lets a number through', () => {
  const parts = [
    'a',
    'one',
    'third',
    'point',
    'tw',
    'ice',
    'ten',
    '7',
    '.',
    '%',
    '*',
    '{{',
    '}}',
    '<b>',
    '\n',
    ' ',
    ' ',
    ' ',
  ];
  const texts = fc
    .array(fc.constantFrom(...parts), { maxLength: 40, size: 'max' })
    .map((all) => all.join(''));
  const property = fc.property(texts, fc.integer({ min: 1, max: 9 }), (text, size) => {
    expect(holdsNumeral(shown(text, size).join(''))).toBe(false);
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});
