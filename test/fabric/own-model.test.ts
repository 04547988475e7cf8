import { afterAll, expect, test } from 'vitest';
import { llm, openMemory, workflow } from '../../src/builder.ts';
import { FabricError } from '../../src/index.ts';
import { testFabric } from '../support/fabric.ts';

const fabric = await testFabric({}, {}, afterAll);
const greet = workflow({ name: 'greet' })
  .step('reply', llm({ prompt: 'Hello.' }))
  .build();

const usage = { input_tokens: 3, output_tokens: 2, cost_usd: null };
const reply = { text: 'Hi.', tool_calls: [], finish_reason: 'stop' };
const giving = (outcome) => ({ complete: async () => outcome });
const placesOf = ({ details }) => details.map(({ loc }) => loc.join('.'));

test.each([
  [undefined, ['']],
  ['Hi.', ['']],
  [{ content: 'Hi.' }, ['.reply', '.usage']],
  [{ reply: { text: 'Hi.' }, usage }, ['.reply.tool_calls', '.reply.finish_reason']],
  [{ reply, usage: { ...usage, input_tokens: NaN } }, ['.usage.input_tokens']],
  [{ reply, usage: { ...usage, cost_usd: -1 } }, ['.usage.cost_usd']],
  [{ reply, usage: { input_tokens: 3, cost_usd: 0 } }, ['.usage.output_tokens']],
  [{ error: 'Over quota.', usage }, ['.error']],
])('a model that gives %j is told what is wrong', async (outcome, places) => {
  const error = await fabric.run(greet, { model: giving(outcome) }).catch((thrown) => thrown);
  expect(error).toMatchObject({ category: 'usage', message: expect.stringContaining('{ error, usage }') });
  expect(placesOf(error)).toEqual(places.map((place) => `model.complete${place}`));
});

test('a faulty outcome is not recorded, so the run goes on with a mended model', async () => {
  await expect(fabric.run(greet, { model: giving({ reply }) })).rejects.toThrow('must give');
  const resumed = await fabric.resume('last', { model: giving({ reply, usage }) });
  expect(resumed).toMatchObject({ status: 'ok', output: 'Hi.', usage: { llm_calls: 1, ...usage } });
});

test('a failure that the model returns fails the run', async () => {
  const error = FabricError.of('dependency', { type: 'over_quota', msg: 'Over quota.' }).toJSON();
  const result = await fabric.run(greet, { model: giving({ error, usage }) });
  expect(result).toMatchObject({ status: 'failed', errors: [{ details: [{ type: 'over_quota' }] }] });
});

test('faulty embeddings are refused too', async () => {
  const model = { ...giving(), embed: async () => ({ vectors: [0.6, 0.8], usage }) };
  const memory = await openMemory({ cwd: fabric.cwd, model });
  const adding = memory.add('notes', [{ id: 'a', text: 'Kettles boil.' }], { embeddingModel: 'small' });
  expect(placesOf(await adding.catch((thrown) => thrown))).toEqual([
    'model.embed.vectors.0',
    'model.embed.vectors.1',
  ]);
});

test.each([new ArrayBuffer(1), 'a,b', new Blob(['a,b'])])(
  'bytes given as %o say what to give',
  async (bytes) => {
    const asking = fabric.ask('Describe it', { inputs: { data: { bytes, name: 'a.csv' } } });
    expect(placesOf(await asking.catch((thrown) => thrown))).toEqual(['inputs.data.bytes']);
  },
);

test('a setting that is undefined is as if left out', () => {
  const unset = (...keys) => Object.fromEntries(keys.map((key) => [key, undefined]));
  const settings = unset('system', 'grounding', 'gate', 'model', 'temperature', 'maxTokens', 'sampling');
  const flow = workflow({ name: 'greet', ...unset('description', 'context', 'module') })
    .step('reply', llm({ prompt: 'Hello.', ...settings }), unset('retry', 'timeoutMs'))
    .build();
  expect(flow.tree).toStrictEqual(greet.tree);
});
