import { skill } from '../../support/fabric.ts';

/** Tools note each call in a file, since they run in other processes. */
const FLOWS = `
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { ask, component, each, tool, workflow, z } from 'heddle/builder';

const noting = (name, run = () => name) =>
  tool({
    name,
    input: z.string(),
    run(log, context) {
      appendFileSync(log, name + ' ' + context.idempotencyKey + '\\n');
      return run(log, context);
    },
  }).with((s) => s.payload);
const fail = () => { throw new Error('It broke.'); };
const flow = (name, options) => workflow({ name, payload: z.string(), ...options });
const waiting = noting('wait', async (log, { signal }) => {
  signal.addEventListener('abort', () => appendFileSync(log, 'aborted\\n'));
  while (!existsSync(log + '.go')) await sleep(20, null, { signal });
  return 'done';
});

export const three = flow('three').step('a', noting('a')).step('b', noting('b')).step('c', noting('c')).build();

export const patient = flow('patient')
  .step('flaky', noting('flaky', (log) => (readFileSync(log, 'utf8').split('\\n').length > 3 ? 'ok' : fail())), {
    retry: { attempts: 3, backoffMs: 10 },
  })
  .step('slow', waiting, { timeoutMs: 1500, onError: 'continue' })
  .step('both', (s) => [s.flaky, s.slow])
  .build();

export const trip = flow('trip', { onError: 'rollback' })
  .step('flight', noting('flight'), { compensate: noting('unflight') })
  .step('hotel', noting('hotel'), { compensate: noting('unhotel') })
  .step('pay', noting('pay', fail))
  .build();

export const refund = flow('refund')
  .step('look', noting('look'))
  .step('amount', ask('How much?', { answer: z.number().positive() }))
  .step('twice', (s) => s.amount * 2)
  .build();

export const stuck = flow('stuck').step('first', noting('first')).step('wait', waiting).build();

export const tally = workflow({ name: 'tally' })
  .step('seen', tool({
    name: 'note',
    input: z.unknown(),
    async run(item, { memory }) {
      await memory.state.append('seen', item);
      return (await memory.state.read()).seen;
    },
  }))
  .build();

export const fan = workflow({ name: 'fan', payload: z.object({ count: z.number(), log: z.string() }) })
  .step('only', component('filter', { params: { where: 'group == "b"' } }))
  .step('all', each(
    (s) => Array.from({ length: s.payload.count }, (_, n) => ({ n, log: s.payload.log })),
    component('draw', { params: (s) => s.item, inputs: { data: 'only.data' } }),
  ))
  .build();

export const large = workflow({ name: 'large' })
  .step('text', tool({ name: 'text', input: z.unknown(), run: () => 'ab'.repeat(1_500_000) }))
  .step('again', (s) => s.text + '!')
  .build();

export const heavy = flow('heavy')
  .step('busy', noting('busy', () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 12_000)))
  .build();
`;

/** If the file `LOG.hold` exists, the first process to take step 100 never finishes it. */
const DRAW = skill(
  'draw',
  { params: { n: { type: 'integer' }, log: { type: 'string' } }, inputs: { data: { type: 'dataframe' } } },
  {
    code: `import { appendFileSync, existsSync, rmSync } from 'node:fs';
      export default async ({ params: { n, log }, inputs, context }) => {
        appendFileSync(log, n + ' ' + process.pid + '\\n');
        if (n === 100 && existsSync(log + '.hold')) {
          rmSync(log + '.hold');
          await new Promise(() => {});
        }
        return { result: { n, has_table: !!inputs.data, draw: context.random() / 3 } };
      };`,
  },
);

const PACK = {
  id: 'shop',
  name: 'Shop',
  version: '1.0.0',
  template_engine: { version: 'v1', syntax: '{{variable}}' },
  prompts: {
    clerk: { id: 'clerk', name: 'Clerk', version: '1.0.0', system_template: 'Be a clerk.', tools: ['stock'] },
  },
  tools: {
    stock: {
      name: 'stock',
      description: 'Says what is in stock.',
      parameters: { type: 'object', properties: {} },
    },
  },
};

export const PROJECT = {
  ...DRAW,
  'flows.mjs': FLOWS,
  'shop.pack.json': JSON.stringify(PACK),
  'tools.mjs': 'export const stock = () => "teapots";',
};
