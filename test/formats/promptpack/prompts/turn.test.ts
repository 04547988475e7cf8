import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { agentCards } from '../../../../src/formats/promptpack/agents/cards.ts';
import { render } from '../../../../src/formats/promptpack/prompts/render.ts';
import { compileTemplate } from '../../../../src/formats/promptpack/prompts/template.ts';
import { scriptedReply } from '../../../../src/testing.ts';
import {
  call,
  checked,
  packBench,
  packOf,
  refusals,
  systemOf,
  toolsIn,
} from '../../../support/pack-prompts.ts';

const skill = (name, body) => `---\nname: ${name}\ndescription: About ${name}: all of it.\n---\n${body}\n`;
const { cwd, spec, lower, run } = await packBench(
  {
    'guides/money/refunds/SKILL.md': skill('refunds', 'Refund in full.'),
    'guides/money/refunds/references/fees.md': 'Fees are waived.',
    'guides/repairs/SKILL.md': skill('repairs', 'Restart it.'),
    'gone/SKILL.md': skill('gone', 'Remember me.'),
    'broken/SKILL.md': '---\nname: broken\n---\n',
    'node_modules/@acme/manners/SKILL.md': skill('manners', 'Say please.'),
  },
  afterAll,
);

const variable = (name, type, rest = {}) => ({ name, type, required: true, ...rest });
const tool = (name, properties) => ({
  name,
  description: `Does ${name}.`,
  ...(properties && { parameters: { type: 'object', properties } }),
});
const refused = (program, payload) => refusals(() => program.admit(payload));

describe('templates', () => {
  it('fills paths, indexes, fragments and defaults, and leaves what is unset empty', async () => {
    const main = {
      system_template:
        '{{fragments.hi}} {{ cart[1].sku }} {{tone}} [{{note}}{{artifacts.x}}] {{input}} {{"a": 1}}',
      variables: [
        variable('user', 'object'),
        variable('cart', 'array'),
        variable('tone', 'string', { required: false, default: 'calm' }),
        variable('note', 'string', { required: false }),
      ],
    };
    const program = lower(packOf({ main }, { fragments: { hi: 'Hi {{who}}.', who: '{{user.name}}' } }));
    const variables = { user: { name: '{{tone}}' }, cart: '[{"sku": "a"}, {"sku": "b"}]' };
    const { requests, output, answer } = await run(program, ['Done.'], { variables });
    expect(systemOf(requests[0])).toBe('Hi {{tone}}. b calm [] Hello. {{"a": 1}}');
    expect([output, answer.text]).toEqual([{ reply: 'Done.', calls: [] }, 'Done.']);
  });

  it('follows another syntax', async () => {
    const engine = { template_engine: { version: 'v1', syntax: '${variable}' } };
    const program = lower(packOf({ main: { system_template: '${a} {{a}}' } }, engine));
    expect(systemOf((await run(program, ['Ok.'], { variables: { a: 'x' } })).requests[0])).toBe('x {{a}}');
  });

  it('writes any value as it stands', () => {
    const _template = { parts: ['<', ['a'], '>'], defaults: { b: 'expanded' } };
    const texts = fc.string({ unit: fc.constantFrom('{{b}}', '${b}', '$&', '{', 'x') });
    const holds = (a) => render({ _template, payload: { variables: { a } } }, null) === `<${a}>`;
    fc.assert(fc.property(texts, holds), { seed: 1 });
  });

  it('refuses fragments that multiply without bound', () => {
    const fragments = Object.fromEntries(
      [0, 1, 2, 3, 4, 5, 6, 7].map((n) => [`f${n}`, `{{f${n + 1}}}`.repeat(20)]),
    );
    const pack = { ...checked(packOf({ main: {} })), fragments };
    expect(compileTemplate(pack, pack.prompts.main, '{{f0}}', []).problems).toMatchObject([
      { type: 'too_long' },
    ]);
  });

  it('sends the parameters, with the override for the alias in use', async () => {
    const override = {
      system_template_prefix: '<',
      system_template_suffix: '>',
      parameters: { temperature: 0 },
    };
    const main = {
      parameters: { temperature: 1, max_tokens: 50, top_p: 0.5, top_k: null },
      model_overrides: { other: { system_template: 'No.' }, [spec.llm.interpreter_model]: override },
    };
    const [request] = (await run(lower(packOf({ main })), ['Ok.'])).requests;
    expect([systemOf(request), request.sampling]).toEqual(['<You are main.>', { top_p: 0.5 }]);
    expect(request).toMatchObject({ temperature: 0, max_tokens: 50 });
  });
});

describe('variables', () => {
  it('reports every fault at once', () => {
    const variables = [
      variable('needed', 'string'),
      variable('flag', 'boolean'),
      variable('age', 'number', { validation: { minimum: 18 } }),
      variable('code', 'string', { validation: { pattern: '^[A-Z]+$' } }),
      variable('short', 'string', { validation: { max_length: 2 } }),
      variable('tier', 'string', { validation: { enum: ['gold'] } }),
      variable('colour', 'string'),
    ];
    const program = lower(
      packOf({ main: { variables, system_template: '{{needed}} {{constructor}} {{o.b}}' } }),
    );
    const given = { flag: 'yes', age: '17', code: 'a', short: 'abc', tier: 'tin', color: 'red', o: { a: 1 } };
    expect(refused(program, { variables: given })).toEqual([
      'extra_forbidden at variables.color',
      'missing at variables.needed',
      'bool_type at variables.flag',
      'greater_than_equal at variables.age',
      'string_pattern_mismatch at variables.code',
      'too_long at variables.short',
      'literal_error at variables.tier',
      'missing at variables.constructor',
      'missing at variables.o.b',
    ]);
  });

  it('fills a binding from the host, or reports it', () => {
    const binding = { kind: 'session', field: 'lang', filter: 'lowercase' };
    const program = lower(packOf({ main: { variables: [variable('locale', 'string', { binding })] } }));
    expect(program.admit({ variables: { session: { lang: 'EN' } } }).variables.locale).toBe('en');
    expect(refused(program, 'Hello.')).toEqual(['unbound_variable at variables.locale']);
  });
});

describe('tools', () => {
  const tools = { look: tool('Look Up', { id: { type: 'string' } }), pay: tool('pay'), far: tool('far') };
  const desk = (policy) =>
    packOf({ main: { tools: ['look', 'pay'], tool_policy: policy }, other: { tools: ['far'] } }, { tools });
  const host = { entry: 'main', tools: { look: ({ id }) => ({ found: id }) } };

  it('reports the unbound tools that the entry can reach', () => {
    expect(refusals(() => lower(desk({}), { entry: 'main' }))).toEqual([
      'unbound_tool at tools.look',
      'unbound_tool at tools.pay',
    ]);
    expect(refusals(() => lower(desk({})))).toEqual(['entry_needed at prompts']);
  });

  it('keeps to the choice, the blocklist, the rounds and the calls in a reply', async () => {
    const policy = { tool_choice: 'required', blocklist: ['pay'], max_rounds: 1, max_tool_calls_per_turn: 1 };
    const both = scriptedReply({ tool_calls: ['a', 'b'].map((id) => ({ name: 'look', arguments: { id } })) });
    const { requests, output } = await run(lower(desk(policy), host), [both, 'Done.']);
    expect(requests.map(toolsIn)).toEqual([['look'], []]);
    expect(requests[0].tool_choice).toBe('required');
    expect(output.calls).toEqual([{ tool: 'look', args: { id: 'a' }, result: { found: 'a' } }]);
    const none = await run(lower(desk({ tool_choice: 'none' }), { entry: 'main' }), ['Done.']);
    expect(toolsIn(none.requests[0])).toEqual([]);
  });

  it('counts calls over the whole turn', async () => {
    const program = lower(desk({ blocklist: ['pay'], max_tool_calls_per_turn: 2 }), host);
    const { requests, output } = await run(program, [
      ...['a', 'b', 'c'].map((id) => call('look', { id })),
      'Done.',
    ]);
    expect(output.calls.map(({ args }) => args.id)).toEqual(['a', 'b']);
    expect(requests[3].messages.at(-1).content).toContain('too_many_calls');
  });

  it('binds a component, whose numbers are computed', async () => {
    const pack = packOf(
      { main: { tools: ['sum'] } },
      { tools: { sum: tool('sum', { measures: { type: 'object' } }) } },
    );
    const script = [
      call('sum', { measures: { all: 'sum(amount)' } }),
      'It is {{sum_1.result.values.all}}, not 5.',
    ];
    const { answer } = await run(lower(pack, { bind: { sum: 'aggregate' } }), script, {
      inputs: { sales: 'sales.csv' },
    });
    expect(answer.text).toBe('It is 69, not 5.');
    expect(answer.claims.map(({ basis }) => basis)).toEqual(['computed', 'quoted']);
  });

  it('refuses a component that the declared parameters do not fit', () => {
    const pack = packOf(
      { main: { tools: ['filter'] } },
      { tools: { filter: tool('filter', { text: { type: 'string' } }) } },
    );
    expect(refusals(() => lower(pack))).toEqual([
      'tool_mismatch at tools.filter.parameters.properties.text',
      'tool_mismatch at tools.filter.parameters',
    ]);
  });
});

describe('media', () => {
  const image = { max_size_mb: 1, allowed_formats: ['jpeg'], max_images_per_msg: 2, require_caption: true };
  const program = lower(packOf({ main: { media: { enabled: true, supported_types: ['image'], image } } }));
  const file = (name, type, bytes = 3) => ({
    name,
    file: name,
    mime_type: type,
    bytes,
    data: Buffer.alloc(bytes).toString('base64'),
  });

  it('sends what is within the limits, and says which it does not check', async () => {
    const { requests } = await run(program, ['A cat.'], { media: [file('a.JPG', 'image/jpeg')] });
    expect(requests[0].messages[1].attachments).toEqual([
      { name: 'a.JPG', media_type: 'image/jpeg', data: 'AAAA' },
    ]);
    expect(program.warnings).toEqual([expect.stringContaining('"require_caption" is not checked')]);
  });

  it('refuses by type, count, format and size', () => {
    const media = [
      file('a.wav', 'audio/wav'),
      file('b.png', 'image/png'),
      file('c.jpg', 'image/jpeg', 2 ** 20),
      file('d.jpg', 'image/jpeg', 2 ** 20 + 1),
    ];
    expect(refused(program, { media })).toEqual([
      'media_type at media.a.wav',
      'media_count at media',
      'media_format at media.b.png',
      'media_size at media.d.jpg',
    ]);
  });
});

describe('skills', () => {
  const inline = { name: 'tone', description: 'How to sound.', instructions: 'Be warm.' };
  const skills = ['./guides', { path: '@acme/manners', preload: true }, inline];
  const offered = (request) =>
    [
      ...(request.tools?.find(({ name }) => name === 'read_skill')?.description ?? '').matchAll(
        /^- (\S+):/gm,
      ),
    ].map(([, name]) => name);

  it('preloads some, and gives the others when they are read', async () => {
    const script = [
      call('read_skill', { name: 'refunds' }),
      call('read_skill', { name: 'refunds/references/fees.md' }),
      'Done.',
    ];
    const { requests } = await run(lower(packOf({ main: {} }, { skills })), script);
    expect(offered(requests[0])).toEqual(['refunds', 'refunds/references/fees.md', 'repairs', 'tone']);
    const told = (request) =>
      JSON.stringify(request.messages).match(/Say please|Refund in full|Fees are waived|Restart it/g);
    expect(requests.map((request) => told(request).length)).toEqual([1, 2, 3]);
  });

  it('narrows them by state', async () => {
    const states = {
      a: { prompt_task: 'main', skills: './guides/repairs', on_event: { Go: 'b' } },
      b: { prompt_task: 'main', skills: 'none' },
    };
    const program = lower(packOf({ main: {} }, { skills, workflow: { version: 2, entry: 'a', states } }));
    const { requests } = await run(program, [
      call('workflow__transition', { event: 'Go', context: '' }),
      'Done.',
    ]);
    expect(requests.map(offered)).toEqual([['repairs', 'tone'], []]);
    expect(systemOf(requests[1])).toBe('You are main.');
  });

  it('needs no file once it is lowered', async () => {
    const program = lower(packOf({ main: {} }, { skills: ['gone'] }));
    rmSync(join(cwd, 'gone'), { recursive: true });
    const { requests } = await run(program, [call('read_skill', { name: 'gone' }), 'Done.']);
    expect(JSON.stringify(requests[1].messages)).toContain('Remember me.');
  });

  it('refuses one that is outside, faulty, or missing and preloaded', () => {
    const faulty = ['guides/../../x', 'broken', { path: 'absent', preload: true }, 'absent'];
    expect(refusals(() => lower(packOf({ main: {} }, { skills: faulty })))).toEqual([
      'path_outside at skills.0',
      'invalid_skill at skills.1',
      'unknown_skill at skills.2',
    ]);
  });
});

describe('agents', () => {
  const crew = (keys) =>
    packOf(Object.fromEntries(keys.map((key) => [key, { tools: keys.filter((other) => other !== key) }])), {
      agents: { entry: keys[0], members: Object.fromEntries(keys.map((key) => [key, {}])) },
    });

  it('lets members call each other, as far as max_depth', async () => {
    const calls = ['b', 'a', 'b', 'a', 'b'].map((name, index) =>
      call(name, { query: `Task ${'x'.repeat(index)}` }),
    );
    const { requests, answer } = await run(lower(crew(['a', 'b'])), [
      ...calls,
      'Deepest.',
      'Up.',
      'Up.',
      'Up.',
      'Up.',
      'Top.',
    ]);
    expect(requests.slice(0, 6).map(toolsIn)).toEqual([['b'], ['a'], ['b'], ['a'], ['b'], []]);
    expect(requests[1].messages.map(({ content }) => content.slice(0, 10))).toEqual(['You are b.', 'Task ']);
    expect(requests[6].messages.at(-1).content).toContain('Deepest.');
    expect(answer.text).toBe('Top.');
  });

  it('keeps the tree small when all call all', () => {
    // 1 + 7 + 49 turns; a third level would add 343.
    const { tree, warnings } = lower(crew([...'abcdefgh']));
    expect(JSON.stringify(tree).match(/"kind":"model"/g)).toHaveLength(57);
    expect(warnings).toEqual([expect.stringContaining('Delegation stops at depth 2')]);
    expect(lower(crew(['a', 'b'])).warnings).toEqual([]);
  });

  it('runs the workflow for a member with a state', async () => {
    const pack = crew(['a', 'b']);
    pack.prompts.b.tools = [];
    pack.agents.members.b.state = 'work';
    pack.workflow = { version: 2, entry: 'work', states: { work: { prompt_task: 'b', terminal: true } } };
    const { requests, status } = await run(lower(pack, { entry: 'a' }), [
      call('b', { query: 'Dig.' }),
      'Dug.',
      'Done.',
    ]);
    expect([status, requests[1].messages.at(-1).content]).toEqual(['ok', 'Dig.']);
    expect(requests[2].messages.at(-1).content).toContain('Dug.');
  });

  it('runs an entry that is a prompt but no member', async () => {
    const pack = crew(['a', 'b']);
    delete pack.agents.members.a;
    delete pack.prompts.b.tools;
    expect((await run(lower(pack), ['Done.'])).answer.text).toBe('Done.');
  });

  it("holds a query that reaches a member's component to a model's limits", () => {
    const pack = crew(['a', 'b']);
    pack.agents.members.b.state = 'work';
    pack.tools = { summary: tool('summary') };
    const steps = [{ id: 's', kind: 'tool', tool: 'summary', args: { columns: '${input.columns}' } }];
    pack.compositions = { main: { version: 1, steps } };
    const work = { orchestration: 'composition', composition: 'main', terminal: true };
    pack.workflow = { version: 2, entry: 'work', states: { work } };
    const isHeld = (entry) => JSON.stringify(lower(pack, { entry }).tree).includes('"model_written":true');
    expect(['a', 'b'].map(isHeld)).toEqual([true, false]);
  });

  it('gives each member an A2A card', () => {
    const cards = agentCards(checked(crew(['a', 'b'])), 'http://localhost:8000/a2a');
    expect(cards.a.supportedInterfaces[0].url).toBe('http://localhost:8000/a2a');
    expect(cards.b).toEqual({
      name: 'b',
      description: 'b',
      version: '1.0.0',
      supportedInterfaces: [
        { url: 'http://localhost:8000/a2a/b', protocolBinding: 'JSONRPC', protocolVersion: '1.0' },
      ],
      capabilities: {},
      defaultInputModes: ['text/plain'],
      defaultOutputModes: ['text/plain'],
      skills: [{ id: 'b', name: 'b', description: 'b', tags: ['b'] }],
    });
  });
});

it('remembers the earlier turns of a conversation, and nothing without one', async () => {
  const program = lower(packOf({ main: {} }));
  await run(program, ['Hi, Ada.'], { message: 'I am Ada.', conversation: 'c' });
  const { requests } = await run(program, ['Ada.'], { message: 'Who?', conversation: 'c' });
  expect(requests[0].messages.slice(1).map(({ content }) => content)).toEqual([
    'I am Ada.',
    'Hi, Ada.',
    'Who?',
  ]);
  const alone = await run(program, ['No idea.']);
  expect([alone.requests[0].messages.length, alone.warnings]).toEqual([2, []]);
});
