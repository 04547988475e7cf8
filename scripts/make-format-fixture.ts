// Makes test/fixtures/format-1: a conversation, its bundle, a memory and a server's runs.
// Once released, they must never change.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { MemoryStore } from '../src/adapters/store/memory.ts';
import { openMemory } from '../src/fabric/open-memory.ts';
import { loadFabric, openRun } from '../src/index.ts';
import { scriptedModel } from '../src/testing.ts';
import { storeServedRuns } from './fixture/served-runs.ts';

const folder = fileURLToPath(new URL('../test/fixtures/format-1', import.meta.url));
const at = { cwd: folder, home: join(folder, 'home'), env: {} };

const ORDERS = `day,region,units,price
2025-01-06,north,10,2.5
2025-01-07,north,20,2.5
2025-01-07,south,5,4
2025-02-03,south,7,4
2025-02-04,south,,4
`;

const revenueIn = (region: string): object => ({
  objective: `Revenue in the ${region}`,
  steps: [
    { id: 'rows', component: 'filter', params: { where: `region == "${region}"` } },
    {
      id: 'total',
      component: 'aggregate',
      params: { measures: { revenue: 'sum(units * price)' } },
      inputs: { data: 'rows.data' },
    },
  ],
});

const TURNS = [
  {
    instruction: 'What was the revenue in the north?',
    inputs: { orders: { bytes: Buffer.from(ORDERS), name: 'orders.csv' } },
    model: scriptedModel([revenueIn('north'), 'Revenue in the north was {{total.result.values.revenue}}.']),
  },
  {
    instruction: 'And in the south?',
    model: scriptedModel([
      'This is not a plan.',
      revenueIn('south'),
      'It was {{total.result.values.revenue}}, against {{q1_total.result.values.revenue}} before.',
    ]),
  },
];

rmSync(folder, { recursive: true, force: true });
const fabric = await loadFabric(at);
for (const turn of TURNS) {
  const run = await fabric.run('analyst', {
    ...turn,
    conversation: 'revenue',
    asOf: '2025-03-01',
    cache: false,
  });
  if (run.status !== 'ok' || turn.model.unusedReplies.length > 0) {
    throw new Error(`The script no longer fits the run: ${JSON.stringify(run.errors)}`);
  }
}
await (await openRun('last', at)).export('run.heddle.zip');

const owner = { tenant: 'shop', conversation: 'revenue' };
const memory = openMemory({ ...at, model: scriptedModel([], { embed: () => [3, 4] }) });
await memory.add('notes', [{ id: 'prices', text: 'Prices exclude tax.' }], {
  tenant: owner.tenant,
  embeddingModel: 'small',
});
await memory.of(owner).state.write({ region: 'south' });
await new MemoryStore(at.home, owner).change(
  { store: 'chat', scope: 'conversation', holds: 'window' },
  { exchange: { prompt: 'Hello.', reply: 'Good day.' } },
);

const served = join(folder, 'served');
await storeServedRuns(served);

// A home hides itself from git.
for (const home of [at.home, join(served, 'home')])
  for (const name of ['.gitignore', 'cache', 'locks'])
    rmSync(join(home, name), { recursive: true, force: true });
// Changed line endings would break every hash.
writeFileSync(join(folder, '.gitattributes'), '* -text\n');
console.log(`Wrote ${folder}`);
