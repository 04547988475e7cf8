import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { journalFile } from '../../src/adapters/store/home.ts';
import {
  each,
  llm,
  memory,
  openMemory,
  readState,
  retrieval,
  tool,
  workflow,
  writeFacts,
  writeState,
  z,
} from '../../src/builder.ts';
import { loadFabric, openRun } from '../../src/index.ts';
import { scriptedModel, scriptedReply, scriptedServer } from '../../src/testing.ts';
import { tempFolder } from '../support/files.ts';
import { problems } from '../support/fabric.ts';

async function setUp(env = {}, files = {}) {
  const cwd = tempFolder(files);
  const at = { cwd, home: join(cwd, '.heddle'), env };
  return { at, fabric: await loadFabric(at), library: openMemory(at) };
}

const chat = (...context) =>
  workflow({ name: 'chat' })
    .step('reply', llm({ prompt: (s) => s.payload, context, grounding: true }))
    .build();

const said = (request) => request.messages.map(({ content }) => content).join('\n');
const isFor = (job, request) => request.messages[0].content.startsWith(`You keep ${job}`);

/** Leaves the journal as a crash would, just before it recorded the first effect of this kind. */
function crashBefore(home, { run_id: id }, kind) {
  const lines = readFileSync(journalFile(home, id), 'utf8').split(/(?<=\n)/);
  const at = lines.findIndex((line) => JSON.parse(line).entry.kind === kind);
  expect(at).toBeGreaterThan(0);
  writeFileSync(journalFile(home, id), lines.slice(0, at).join(''));
}

describe('a conversation', () => {
  async function talk(context, prompts, script, options = { conversation: 'c' }) {
    const world = await setUp();
    const model = scriptedModel(script);
    const runs = [];
    for (const payload of prompts)
      runs.push(await world.fabric.run(chat(...context), { payload, model, ...options }));
    return { ...world, model, runs, last: runs.at(-1) };
  }

  test('a run from before it was forgotten adds nothing to it', async () => {
    const window = memory('m', { kind: 'window' });
    const { at, fabric, library, model, last } = await talk([window], ['ant'], ['A', 'B']);
    crashBefore(at.home, last, 'remember');
    await library.forget({ tenant: null, conversation: 'c' });
    expect((await fabric.resume(last.run_id, { model, program: chat(window) })).status).toBe('ok');
    await fabric.run(chat(window), { payload: 'bee', model, conversation: 'c' });
    expect(said(model.calls[1])).not.toMatch(/\bant\b/);
  });

  test('a window shows the latest exchanges in their roles', async () => {
    const { model } = await talk(
      [memory('m', { kind: 'window', turns: 1 })],
      ['ant', 'bee', 'cat'],
      ['A', 'B', 'C'],
    );
    expect(model.calls[2].messages.filter(({ role }) => role !== 'system')).toMatchObject([
      { role: 'user', content: 'bee' },
      { role: 'assistant', content: 'B' },
      { role: 'user', content: 'cat' },
    ]);
  });

  test('a summary takes the place of older exchanges, and counts as a call', async () => {
    const context = [memory('m', { kind: 'summary', keepTurns: 1 })];
    const { model, last } = await talk(
      context,
      ['aphid', 'beetle', 'cicada'],
      ['A', 'B', 'Insects came up.', 'C'],
    );
    expect(said(model.calls[2]).match(/aphid|beetle/g)).toEqual(['aphid']);
    expect(said(model.calls[3]).match(/aphid|beetle|Insects/g)).toEqual(['Insects', 'beetle']);
    expect(last.usage.llm_calls).toBe(2);
  });

  test('a summary that fails loses nothing', async () => {
    const script = ['A', scriptedReply({ status: 400, error: 'No.' }), 'B'];
    const { model, last } = await talk(
      [memory('m', { kind: 'summary', keepTurns: 0 })],
      ['aphid', 'beetle'],
      script,
    );
    expect(said(model.calls[2])).toContain('aphid');
    expect(last).toMatchObject({ output: 'B', warnings: [expect.stringContaining('No summary')] });
  });

  test('a newer fact replaces an older one, and is cited as quoted', async () => {
    const script = [
      'A',
      { city: 'Oslo', pets: 2 },
      'B',
      { city: 'Lima' },
      'You have {{facts_1.result.pets}}.',
      'No idea.',
    ];
    const { model, last } = await talk([memory('m', { kind: 'facts' })], ['a', 'b', 'c'], script);
    expect(said(model.calls[4])).toContain('{"city":"Lima","pets":2}');
    expect(last.answer.claims).toMatchObject([{ value: 2, basis: 'quoted' }]);
    expect(last.warnings).toEqual([expect.stringContaining('No facts were taken')]);
  });

  test('top-k brings back the exchange that bears on the prompt', async () => {
    const prompts = ['My parrot is Polly.', 'My bike is red.', 'What is my parrot called?'];
    const { model } = await talk([memory('m', { kind: 'search', topK: 1 })], prompts, ['A', 'B', 'C']);
    expect(said(model.calls[2]).match(/Polly|bike/g)).toEqual(['Polly']);
  });

  test('runs that have none share nothing', async () => {
    const { model, last } = await talk(
      [memory('m', { kind: 'window' })],
      ['aphid', 'beetle'],
      ['A', 'B'],
      {},
    );
    expect(said(model.calls[1])).not.toContain('aphid');
    expect(last.warnings).toEqual([expect.stringContaining('no conversation')]);
  });

  test('an exchange is stored once across a crash', async () => {
    const { at, fabric, model, last } = await talk([memory('m', { kind: 'window' })], ['aphid'], ['A', 'B']);
    const program = chat(memory('m', { kind: 'window' }));
    crashBefore(at.home, last, 'remember');
    expect(await fabric.resume(last.run_id, { program, model })).toMatchObject({ status: 'ok' });
    await fabric.run(program, { payload: 'beetle', conversation: 'c', model });
    expect(said(model.calls[1]).match(/aphid/g)).toHaveLength(1);
  });
});

describe('retrieval', () => {
  const POLICIES = [
    { id: 'refunds', text: 'Refunds arrive within 14 days, less a fee of 2.5%.' },
    { id: 'shipping', text: 'Shipping takes 5 days.' },
  ];

  test('numbers lead to their passage, and the run verifies without the database', async () => {
    const { at, fabric, library } = await setUp();
    await library.add('policies', POLICIES);
    const program = chat(retrieval('policies', { threshold: 0.5 }));
    const model = scriptedModel(['They arrive within 14 days, less {{passage_1.result.numbers[1]}}.']);
    const run = await fabric.run(program, { payload: 'When do refunds arrive?', model });

    expect(said(model.calls[0])).not.toContain('Shipping');
    const passages = run.steps.filter(({ component }) => component === 'passage');
    expect(passages).toMatchObject([{ result: { document: 'refunds', score: 1 } }]);
    const grounds = { basis: 'quoted', path: passages[0].path };
    expect(run.answer.claims).toMatchObject([
      { text: '14', ...grounds },
      { text: '2.5%', value: 2.5, ...grounds },
    ]);
    rmSync(join(at.home, 'memory'), { recursive: true });
    expect(await (await openRun(run.run_id, at)).verify({ program })).toMatchObject({ problem: null });
  });

  test('an embedding is a call in the budget, also after a crash', async () => {
    const { at, fabric } = await setUp();
    const model = scriptedModel(() => 'Soon.');
    await openMemory({ ...at, model }).add('policies', POLICIES, { embeddingModel: 'small' });
    const program = chat(retrieval('policies', { embeddingModel: 'small', topK: 1 }));
    const options = { payload: 'shipping', model };
    expect((await fabric.run(program, options)).usage.llm_calls).toBe(2);
    expect(said(model.calls[0]).match(/Shipping|Refunds/g)).toEqual(['Shipping']);

    const capped = await fabric.run(program, { ...options, budget: { max_llm_calls: 1 } });
    crashBefore(at.home, capped, 'search');
    const resumed = await fabric.resume(capped.run_id, { program, model });
    for (const run of [capped, resumed])
      expect(problems(run)).toEqual(['budget_exceeded at reply.budget.max_llm_calls']);
    expect([model.embedCalls.length, model.calls.length]).toEqual([3, 1]);
    expect(JSON.stringify(await (await openRun(capped.run_id, at)).trace())).toContain(
      'embed 1 text (small)',
    );
  });
});

describe('conversation state', () => {
  test('is shared by the workflows of one conversation', async () => {
    const { fabric } = await setUp();
    const visit = workflow({ name: 'visit', conversation: 'id' })
      .step('seen', readState(z.object({ visits: z.number().default(0) })))
      .step(
        'save',
        writeState((s) => ({ visits: s.seen.visits + 1 })),
      )
      .build();
    const look = workflow({ name: 'look' }).step('state', readState()).build();
    for (const id of ['a', 'b', 'a']) await fabric.run(visit, { payload: { id } });
    expect((await fabric.run(look, { conversation: 'a' })).output).toEqual({ visits: 2 });
    expect(problems(await fabric.run(look))).toEqual(['no_conversation at state']);
  });

  test('takes each parallel write once, across a retry and a crash', async () => {
    const { at, fabric, library } = await setUp();
    let attempts = 0;
    const add = tool({
      name: 'add',
      async run(item, { memory }) {
        await memory.state.append('items', item);
        if (++attempts === 1) throw new Error('It broke after writing.');
      },
    });
    const program = workflow({ name: 'fill' })
      .step(
        'first',
        add.with(() => 'a'),
        { retry: { attempts: 2, backoffMs: 0 } },
      )
      .step('rest', each(['b', 'b', 'c'], add))
      .build();
    const run = await fabric.run(program, { conversation: 'c' });
    crashBefore(at.home, run, 'tool');
    expect(await fabric.resume(run.run_id, { program })).toMatchObject({ status: 'ok' });
    expect(attempts).toBe(9);
    expect((await library.of({ conversation: 'c' }).state.read()).items.sort()).toEqual(['a', 'b', 'b', 'c']);
  });
});

test('bad options are refused when the workflow is built', () => {
  const context = [memory('m', { kind: 'window', topK: 2 }), retrieval('', { threshold: 2 })];
  expect(() => chat(...context)).toThrow(
    expect.objectContaining({
      details: ['extra_forbidden', 'too_short', 'less_than_equal'].map((type) =>
        expect.objectContaining({ type }),
      ),
    }),
  );
});

describe("one tenant's memory never reaches another's prompt", () => {
  const canariesIn = (text) => [...new Set(text.match(/canary_[a-z]+_[a-z]+/g))].sort();
  const KINDS = ['document', 'fact', 'prompt', 'state'];

  const everything = workflow({ name: 'everything' })
    .step('state', readState())
    .step(
      'reply',
      llm({
        system: (s) => JSON.stringify(s.state),
        prompt: (s) => `A note: canary_${s.payload}_prompt`,
        context: [
          ...['window', 'facts', 'search'].map((kind) => memory('m', { kind })),
          memory('m', { kind: 'summary', keepTurns: 0 }),
          memory('stated', { kind: 'facts', extract: false }),
          retrieval('docs'),
          retrieval('docs', { embeddingModel: 'small' }),
        ],
      }),
    )
    .step(
      'save',
      writeState((s) => ({ [s.payload]: `canary_${s.payload}_state` })),
    )
    .step(
      'tell',
      writeFacts('stated', (s) => ({ [s.payload]: `canary_${s.payload}_fact` })),
    )
    .build();

  async function served() {
    // Summaries and facts repeat every canary that they are shown, so a leak would spread.
    const server = await scriptedServer((request) => {
      const canaries = canariesIn(said(request));
      if (isFor('a list', request)) return Object.fromEntries(canaries.map((canary) => [canary, true]));
      return isFor('the summary', request) ? canaries.join(' ') : 'Noted.';
    });
    onTestFinished(() => server.close());
    return { server, ...(await setUp({ HEDDLE_BASE_URL: server.url, HEDDLE_MODEL: 'chat' })) };
  }

  test('with every kind of memory, at the server', async () => {
    const { server, fabric, library } = await served();
    const owners = {
      left: { tenant: 'a/b', conversation: 'c' },
      right: { tenant: 'a', conversation: 'b/c' },
      named: { tenant: 'null', conversation: 'c' },
      none: { conversation: 'c' },
    };
    for (const [name, { tenant }] of Object.entries(owners)) {
      const documents = [{ id: 'same', text: `A note: canary_${name}_document` }];
      await library.add('docs', documents, { tenant, embeddingModel: 'small' });
    }
    for (const kinds of [['document', 'prompt'], KINDS]) {
      for (const [name, owner] of Object.entries(owners)) {
        const from = server.calls.length;
        expect(await fabric.run(everything, { payload: name, ...owner })).toMatchObject({
          status: 'ok',
          warnings: [],
        });
        const seen = canariesIn(JSON.stringify(server.calls.slice(from)));
        expect(seen).toEqual(kinds.map((kind) => `canary_${name}_${kind}`));
      }
    }
  });

  test('whatever the names', async () => {
    const { server, fabric } = await served();
    const program = chat(memory('m', { kind: 'window' }));
    const pieces = fc.constantFrom('a', 'A', '/', '"', '\0', '\ud800', '\ufffd', '%', 'null', ' ');
    const name = fc.string({ unit: pieces, minLength: 1, maxLength: 2 }).filter((text) => text.trim() !== '');
    const owner = fc.record({
      tenant: fc.option(name, { nil: undefined }),
      conversation: fc.constantFrom('c', 'a/c'),
    });
    const twins = ['a', 'a\0', 'a/a', '\ud800', '\ufffd'].map((tenant) => [{ tenant, conversation: 'c' }]);
    const isolated = fc.asyncProperty(owner, async ({ tenant, conversation }) => {
      const mark = Buffer.from(JSON.stringify([tenant, conversation])).reduce(
        (text, byte) => text + String.fromCharCode(97 + (byte >> 4), 97 + (byte & 15)),
        '',
      );
      const payload = `canary_${mark}_prompt`;
      await fabric.run(program, { payload, tenant, conversation });
      expect(canariesIn(JSON.stringify(server.calls.at(-1)))).toEqual([payload]);
    });
    await fc.assert(isolated, { seed: 7, numRuns: 20, examples: twins });
  });

  test("in an agent's earlier questions, or through AGENT.md", async () => {
    const agent =
      '---\nname: clerk\nkind: llm\ndescription: Chats.\ncontext:\n  - {memory: m, kind: window}\n---\nBe brief.\n';
    const { fabric } = await setUp(
      {},
      { 'fabric.md': '---\nroot: clerk\n---\n', 'agents/clerk/AGENT.md': agent },
    );
    const model = scriptedModel(() => 'Noted.');
    for (const [tenant, word] of [
      ['a', 'first'],
      ['b', 'first'],
      [undefined, 'first'],
      ['a', 'later'],
    ])
      await fabric.ask(`canary_${tenant}_${word}`, { tenant, conversation: 'c', model });
    expect(model.calls.map((call) => canariesIn(said(call)))).toEqual([
      ['canary_a_first'],
      ['canary_b_first'],
      ['canary_undefined_first'],
      ['canary_a_first', 'canary_a_later'],
    ]);
  });
});
