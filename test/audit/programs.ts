import { join } from 'node:path';
import { openRecord } from '../../src/audit/record/open.ts';
import {
  agent,
  ask,
  branch,
  component,
  each,
  instruction,
  loop,
  openMemory,
  parallel,
  retrieval,
  skill,
  steering,
  tool,
  workflow,
  z,
} from '../../src/builder.ts';
import { loadFabric } from '../../src/index.ts';
import { scriptedModel, scriptedReply } from '../../src/testing.ts';
import { tempFolder } from '../support/files.ts';

/** With sizes 1, 2, 3 the squares total 14, which doubles twice to 56. */
export const nested = (double = ({ input }) => input * 2) =>
  workflow({ name: 'squares', payload: z.object({ sizes: z.array(z.number()) }) })
    .step('sizes', ({ payload }) => payload.sizes)
    .step('unused', () => 7)
    .step(
      'squares',
      each(
        ({ sizes }) => sizes,
        ({ item }) => item * item,
      ),
    )
    .step('total', ({ squares }) => squares.reduce((sum, square) => sum + square, 0))
    .step(
      'route',
      branch({
        large: {
          when: ({ total }) => total > 10,
          then: parallel({
            grown: loop(double, { max: 2 }),
            half: component('calc', {
              params: ({ total }) => ({ expression: 'x / 2', values: { x: total } }),
            }),
          }),
        },
      }),
    )
    .step('summary', ({ route }) => ({ grown: route.grown, half: route.half.value }))
    .build();

const done = (name, gives = () => ({ id: name })) => tool({ name, run: gives });
const broken = (message) => () => {
  throw new Error(message);
};

export const order = workflow({ name: 'order', onError: 'rollback' })
  .step('reserve', done('reserve'), { compensate: done('release') })
  .step('charge', done('charge'), { compensate: done('refund', broken('The bank is shut.')) })
  .step('ship', done('ship', broken('No courier.')), { retry: { attempts: 2, backoffMs: 1 } })
  .step('notify', done('notify'))
  .build();

export const approval = workflow({ name: 'refunds' })
  .step('amount', ask('How much?', { answer: z.number() }))
  .step('claim', ({ amount }) => ({ amount }))
  .step('pay', tool({ name: 'pay', approval: true, run: (claim) => claim }))
  .build();

const support = (price = 42) =>
  workflow({ name: 'support' })
    .step(
      'helper',
      agent({
        prompt: 'What does a refund of the kettle come to?',
        context: [
          steering('Be brief.', { id: 'tone' }),
          instruction('Name the price.', { id: 'naming', after: 'price' }),
          retrieval('policies', { threshold: 0 }),
          skill('shop', {
            description: 'Prices.',
            tools: [
              tool({
                name: 'price',
                description: 'A price.',
                input: z.object({ item: z.string() }),
                run: () => ({ euros: price }),
              }),
            ],
          }),
        ],
        gate: {
          fallback: ['spare'],
          after: [{ when: ({ reply }) => reply?.text === 'Dunno.', then: 'fallback', reason: 'it gave up' }],
        },
      }),
    )
    .build();

const calling = (...calls) =>
  scriptedReply({ tool_calls: calls.map(([name, args]) => ({ name, arguments: args })) });

/** Model-written, like every script. */
const SUPPORT_SCRIPT = [
  calling(['read_skill', { name: 'shop' }]),
  calling(['price', { item: 'kettle' }], ['prize', {}]),
  'Dunno.',
  'You get {{price_1.result.euros}} euros, within {{passage_1.result.numbers[0]}} days.',
];

/** A folder in which each run gives its record. */
export function studio(files = {}, cwd = tempFolder(files)) {
  const home = join(cwd, '.heddle');
  const loading = loadFabric({ cwd, home, env: {} });
  const recordOf = ({ run_id }) => openRecord(run_id, { home, cwd });
  const run = async (target, { script, ...options } = {}) =>
    recordOf(await (await loading).run(target, { ...options, model: script && scriptedModel(script) }));
  return {
    cwd,
    home,
    run,
    resume: async ({ id }, options) => recordOf(await (await loading).resume(id, options)),
    async runSupport(price) {
      const text = 'A refund of a kettle is paid within 14 days.';
      await openMemory({ cwd, home, env: {} }).add('policies', [{ id: 'refunds.md', text }]);
      return run(support(price), { script: SUPPORT_SCRIPT });
    },
  };
}

/** For each group of sales.csv, its rows and their total. */
export const BY_GROUP = {
  kind: 'pipeline',
  inputs: { data: { type: 'dataframe' } },
  params: { groups: { type: 'array', items: { type: 'string' }, default: ['a', 'b'] } },
  steps: [
    {
      id: 'each',
      for_each: '$params.groups',
      as: 'name',
      do: [
        {
          id: 'rows',
          component: 'filter',
          params: { where: 'group == g', values: { g: '{{name.result}}' } },
        },
        {
          id: 'sum',
          component: 'aggregate',
          inputs: { data: 'rows.data' },
          params: { measures: { total: 'sum(amount)' } },
        },
      ],
    },
  ],
};
