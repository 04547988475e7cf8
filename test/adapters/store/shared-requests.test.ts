import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RequestRestorer, RequestShortener } from '../../../src/adapters/store/shared-requests.ts';

const said = (content) => ({ role: 'user', content });
const call = (path, request, rest = {}) => ({ type: 'effect', kind: 'model', path, request, ...rest });

function shortened(entries) {
  const shortener = new RequestShortener();
  return JSON.parse(JSON.stringify(entries.map((entry) => shortener.shorten(entry))));
}

function restored(entries) {
  const restorer = new RequestRestorer();
  return entries.map((entry) => restorer.restore(entry));
}

test('any requests of interleaved loops come back as they were', () => {
  const list = fc.array(fc.constantFrom('a', 'b').map(said));
  const request = fc.record({ messages: list, tools: list }, { requiredKeys: ['messages'] });
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.constantFrom('x', 'y'), request)), (calls) => {
      const entries = calls.map(([place, one], index) => call(`${place}:prompt#${index}`, one));
      expect(restored(shortened(entries))).toEqual(entries);
    }),
    { seed: 1 },
  );
});

test('only what differs is stored, even if that comes first', () => {
  const tools = [{ name: 't' }];
  const [, second] = shortened([
    call('m:prompt', { messages: ['a', 'b', 'c'].map(said), tools }),
    call('m:prompt#2', { messages: ['A', 'b', 'c', 'd'].map(said), tools }),
  ]);
  const request = { messages: [said('A'), 2, said('d')], tools: [1] };
  expect(second).toEqual(call('m:prompt#2', request, { base: 'm:prompt' }));
});

test('a chain ends after 200, and a longer one is refused', () => {
  const request = { messages: [said('a')], tools: [] };
  const stored = shortened(Array.from({ length: 203 }, (_, index) => call(`m:prompt#${index}`, request)));
  expect(stored.flatMap(({ base }, index) => (base ? [] : index))).toEqual([0, 201]);
  expect(restored(stored)).not.toContain(undefined);
  stored[201].base = stored[200].path;
  expect(restored(stored).indexOf(undefined)).toBe(201);
});

test.each([
  ['nowhere', [1]],
  ['used', [1]],
  ['free', [2]],
  ['free', [0]],
  ['free', [0.5]],
  ['free', 'text'],
])('a request that does not fit its base is refused: %s %j', (base, messages) => {
  const earlier = [
    call('used', { messages: [said('a')] }),
    call('free', { messages: [1] }, { base: 'used' }),
  ];
  const read = restored([...earlier, call('last', { messages }, { base })]);
  expect(read.indexOf(undefined)).toBe(2);
});
