import { join } from 'node:path';
import { benchPath, type Case } from '../harness/bench.ts';
import { race, type Entrant } from '../harness/in-process.ts';
import { formatCount, timeRow, type Target } from '../harness/table.ts';

export const SHAPES = [
  { name: 'chain', label: 'chain' },
  { name: 'fanOut', label: 'fan-out' },
] as const;

const A_TENTH = { atMost: 0.1 };
const AHEAD = { below: 1 };

export const steps: Case = {
  needs: ['peers'],
  async *rows(bench) {
    for (const { name, label } of SHAPES) {
      for (const count of bench.quick ? [10] : [100, 1000]) {
        const heddle = { file: join(bench.project, 'steps.js'), name, options: { steps: count } };
        const peers = peersOf(heddle);
        const measured = await race<string>(bench, { heddle, ...Object.fromEntries(peers) });
        const work = `A step in a ${label} of ${formatCount(count)}`;
        for (const [peer, { target }] of peers) {
          yield timeRow({ work, peer, target, ours: measured.heddle!, theirs: measured[peer]! }, count);
        }
      }
    }
  },
};

function peersOf({ name, options }: Entrant): Map<string, Entrant & { target: Target }> {
  const langgraph = { file: benchPath('peers/langgraph.js'), name, options, target: AHEAD };
  const sqlite = { ...langgraph, options: { ...options, sqlite: true }, target: A_TENTH };
  const peers = new Map<string, Entrant & { target: Target }>([['LangGraph, SQLite', sqlite]]);
  if (name === 'chain') peers.set('LangGraph, SQLite, as a loop', { ...sqlite, name: 'loop' });
  return peers
    .set('LangGraph, no storage', langgraph)
    .set('Mastra, no storage', { ...langgraph, file: benchPath('peers/mastra.js') });
}
