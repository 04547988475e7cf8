import { join } from 'node:path';
import { benchPath, type Bench, type Case } from '../harness/bench.ts';
import { race } from '../harness/in-process.ts';
import { formatCount, timeRow, type Row } from '../harness/table.ts';

export const SHAPES = [
  { name: 'chain', label: 'chain' },
  { name: 'fanOut', label: 'fan-out' },
] as const;

const PEERS = [
  { key: 'sqlite', peer: 'LangGraph, SQLite', target: { atMost: 0.1 } },
  { key: 'langgraph', peer: 'LangGraph, no storage', target: { below: 1 } },
  { key: 'mastra', peer: 'Mastra, no storage', target: { below: 1 } },
] as const;

export const steps: Case = {
  needs: ['peers'],
  async *rows(bench) {
    for (const shape of SHAPES) {
      for (const count of bench.quick ? [10] : [100, 1000]) yield* await compare(bench, shape, count);
    }
  },
};

async function compare(
  bench: Bench,
  { name, label }: (typeof SHAPES)[number],
  count: number,
): Promise<Row[]> {
  const options = { steps: count };
  const measured = await race(bench, {
    heddle: { file: join(bench.project, 'steps.js'), name, options },
    sqlite: { file: benchPath('peers/langgraph.js'), name, options: { ...options, sqlite: true } },
    langgraph: { file: benchPath('peers/langgraph.js'), name, options },
    mastra: { file: benchPath('peers/mastra.js'), name, options },
  });
  const work = `A step in a ${label} of ${formatCount(count)}`;
  return PEERS.map(({ key, ...peer }) =>
    timeRow({ work, ...peer, ours: measured.heddle, theirs: measured[key] }, count),
  );
}
