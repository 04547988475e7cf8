import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import Database from 'libsql';
import { describe, expect, test } from 'vitest';
import { readTurns, saveTurn } from '../../src/adapters/store/conversations.ts';
import { memoryFile } from '../../src/adapters/store/memory-database.ts';
import { MemoryStore } from '../../src/adapters/store/memory.ts';
import { chunksOf } from '../../src/core/context/memory-chunks.ts';
import { openMemory } from '../../src/fabric/open-memory.ts';
import { scriptedModel } from '../../src/testing.ts';
import { tempFolder } from '../support/files.ts';

const documents = (texts) => Object.entries(texts).map(([id, text]) => ({ id, text }));
const scores = (passages) => passages.map(({ document, score }) => [document, score]);
const refusal = (type) => ({ details: [expect.objectContaining({ type })] });

async function filled(texts, options = {}, model) {
  const home = tempFolder();
  const memory = openMemory({ home, model, env: {} });
  await memory.add('docs', documents(texts), options);
  const find = (query, more) => memory.search('docs', query, { ...options, threshold: 0, ...more });
  return { home, memory, find, ids: async (query) => (await find(query)).map(({ document }) => document) };
}

describe('searching by words', () => {
  const FRUIT = { a: 'apple banana', b: 'apple cherry', c: 'damson' };

  test('a score is the weighted share of the terms that a passage holds', async () => {
    const { find } = await filled(FRUIT);
    // Of 3 passages, 2 hold apple and 1 banana: ln(1 + 1.5/2.5) = 0.4700 and ln(1 + 2.5/1.5) = 0.9808.
    expect(scores(await find('What about the apples and bananas?'))).toEqual([
      ['a', 1],
      ['b', 0.324],
    ]);
    expect(scores(await find('apple banana', { threshold: 0.33 }))).toEqual([['a', 1]]);
    expect(await find('apple', { topK: 1 })).toHaveLength(1);
  });

  test("another tenant's documents move no score", async () => {
    const { memory, find } = await filled(FRUIT, { tenant: 'one' });
    const before = await find('apple banana');
    await memory.add('docs', documents({ a: 'banana', x: 'banana split', y: 'banana' }), { tenant: 'two' });
    expect(await find('apple banana')).toEqual(before);
  });

  test('of equal scores, the passage that is most about the query comes first', async () => {
    const { ids } = await filled({
      about: 'Refunds: a refund is quick.',
      aside: 'Shipping takes a while, unlike a refund.',
    });
    expect(await ids('refund')).toEqual(['about', 'aside']);
  });

  test('any query is text', async () => {
    const { ids, find } = await filled({
      en: 'Café refunds',
      zh: '退款将在三个工作日内处理',
      ko: '환불은 빠릅니다',
      hi: 'धन वापसी नीति',
    });
    for (const query of ['"refund', 'refund NOT cafe', 'shelf: refund*', 'NEAR(refund', 'x\0refund', 'CAFE'])
      expect(await ids(query)).toEqual(['en']);
    expect([await ids('退款多久？'), await ids('환불'), await ids('वापसी')]).toEqual([
      ['zh'],
      ['ko'],
      ['hi'],
    ]);
    for (const query of ['', '  ', '"" * -', 's1']) expect(await ids(query)).toEqual([]);
    const anything = fc.asyncProperty(fc.string({ unit: 'binary' }), async (query) =>
      (await find(`${query} refund`)).every(({ score }) => score > 0 && score <= 1),
    );
    await fc.assert(anything, { seed: 7, numRuns: 60 });
  });

  test('an id that is added again is replaced, and one that is removed is gone', async () => {
    const { memory, ids } = await filled(FRUIT);
    await memory.add('docs', [{ id: 'a', text: 'elderberry' }]);
    expect([await ids('banana'), await ids('elderberry')]).toEqual([[], ['a']]);
    expect(await memory.remove('docs', ['a', 'z'])).toEqual(['a']);
    expect(await ids('elderberry')).toEqual([]);
  });
});

test('embeddings score by cosine, and are compared only with their own kind', async () => {
  const vectors = { east: [2, 0], between: [3, 4], west: [-1, 0], longer: [1, 0, 0] };
  const model = scriptedModel([], { embed: (text) => vectors[text] });
  const { memory, find } = await filled(
    { e: 'east', b: 'between', w: 'west' },
    { embeddingModel: 'small' },
    model,
  );
  // (3, 4) is at cos = 3/5 to the x axis.
  expect(scores(await find('east'))).toEqual([
    ['e', 1],
    ['b', 0.6],
  ]);
  await expect(find('east', { embeddingModel: 'large' })).rejects.toMatchObject(
    refusal('embedding_mismatch'),
  );
  await expect(find('longer')).rejects.toThrow('2 dimensions by "small", but the query has 3');
  await memory.add('docs', [{ id: 'plain', text: 'east' }]);
  await expect(find('east')).rejects.toThrow('"plain" has no embedding');
});

test('chunks fit, start at headings, and lose only white space', () => {
  expect(chunksOf('# A\n\n## B\nOne.\n## C\nTwo. Three.', 15)).toEqual([
    '# A\n\n## B\nOne.',
    '## C\nTwo.',
    'Three.',
  ]);
  const texts = fc.array(fc.constantFrom('word', ' ', '\n', '\n\n', '. ', '# ', '😀', '。'), {
    maxLength: 80,
    size: 'max',
  });
  const holds = fc.property(texts, (parts) => {
    const chunks = chunksOf(parts.join(''), 15);
    expect(chunks.join('').replace(/\s/g, '')).toBe(parts.join('').replace(/\s/g, ''));
    return chunks.every((chunk) => chunk.length <= 15 && chunk.isWellFormed());
  });
  fc.assert(holds, { seed: 7 });
});

test('bad arguments are refused together, and nothing is stored', async () => {
  const home = tempFolder();
  const memory = openMemory({ home });
  const error = await memory
    .add('docs', [{ id: 'a', text: ' ' }], { tennant: 'x' })
    .catch((caught) => caught);
  expect(error.details.map(({ loc }) => loc.join('.'))).toEqual(['documents.0.text', 'options.tennant']);
  await expect(memory.add('docs', [...documents({ a: 'x' }), ...documents({ a: 'y' })])).rejects.toThrow(
    'Two documents',
  );
  await expect(memory.forget({})).rejects.toThrow('Name a tenant');
  await expect(memory.forget({ tenant: 'a', conversation: undefined })).rejects.toThrow('leave it out');
  await expect(memory.of({}).state.read()).rejects.toMatchObject(refusal('no_conversation'));
  expect(existsSync(memoryFile(home))).toBe(false);
});

test('state keeps any key and any text', async () => {
  const { state } = openMemory({ home: tempFolder() }).of({ conversation: 'c' });
  await state.write(JSON.parse('{"__proto__": {"a": 1}, "gone": 1, "nul\\u0000": "\\ud800\\u0000"}'));
  await state.write({ gone: null });
  await state.append('list', 1);
  await state.append('list', 2);
  expect(Object.entries(await state.read())).toEqual([
    ['__proto__', { a: 1 }],
    ['list', [1, 2]],
    ['nul\0', '\ud800\0'],
  ]);
  await expect(state.append('__proto__', 1)).rejects.toMatchObject(refusal('list_type'));
});

test('a summary that arrives late does not replace a fuller one', async () => {
  const store = new MemoryStore(tempFolder(), { conversation: 'c' });
  const shelf = { store: 's', scope: 'conversation', holds: 'summary' };
  for (const prompt of ['a', 'b', 'c']) await store.change(shelf, { exchange: { prompt, reply: '' } });
  await store.change(shelf, { summary: 'a and b', through: 2 });
  await store.change(shelf, { summary: 'a', through: 1 });
  expect(await store.recall(shelf)).toEqual({
    values: { summary: 'a and b' },
    exchanges: [{ number: 3, prompt: 'c', reply: '' }],
  });
});

test('forgetting erases one conversation or one tenant, from the bytes too', async () => {
  const { home, memory, ids } = await filled({ d: 'xylophonic' }, { tenant: 'a' });
  const owners = [
    ['a', 'one'],
    ['a', 'two'],
    ['b', 'one'],
    [undefined, 'one'],
  ];
  for (const [tenant, conversation] of owners) {
    await memory.of({ tenant, conversation }).state.write({ k: `secret-${tenant}` });
    saveTurn(home, { tenant, conversation, turn: { run_id: 'r' }, inputs: [] });
  }
  const left = async ([tenant, conversation]) =>
    Object.keys(await memory.of({ tenant, conversation }).state.read()).length +
    readTurns(home, conversation, tenant).length;

  await memory.forget({ tenant: 'a', conversation: 'one' });
  expect([await Promise.all(owners.map(left)), await ids('xylophonic')]).toEqual([[0, 2, 2, 2], ['d']]);
  await memory.forget({ tenant: 'a' });
  await memory.forget({ tenant: null });
  expect(await Promise.all(owners.map(left))).toEqual([0, 0, 2, 0]);
  expect(readFileSync(memoryFile(home), 'latin1').match(/xylophon|secret-\w+/g)).toEqual(['secret-b']);
});

test('a newer or a damaged database is refused, and left as it is', async () => {
  const { home, find } = await filled({ a: 'apple' });
  new Database(memoryFile(home)).exec('PRAGMA user_version = 2');
  await expect(find('apple')).rejects.toMatchObject(refusal('unknown_format'));

  const other = tempFolder();
  mkdirSync(dirname(memoryFile(other)));
  writeFileSync(memoryFile(other), 'This is no database. '.repeat(50));
  await expect(openMemory({ home: other }).search('docs', 'a')).rejects.toMatchObject(
    refusal('memory_damaged'),
  );
});
