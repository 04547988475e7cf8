import { fork } from 'node:child_process';
import { once } from 'node:events';
import { benchPath, CHILD_ENV, newFolder, type Bench } from './bench.ts';
import { interleave, type Contender, type Measurements, type Sample } from './rounds.ts';

const WARM_UP_MS = 1500;
const BATCH_MS = 200;

/** An export of a module, as `host.js` runs it. It gets `options`, and a `folder` of its own. */
export interface Entrant {
  file: string;
  name: string;
  options: object;
}

interface Host {
  contender: Contender;
  stop(): Promise<void>;
}

/** Each entrant has its own process, so that no heap or async hook of one slows another. */
export async function race<Name extends string>(
  bench: Bench,
  entrants: Record<Name, Entrant>,
  expected?: Record<NoInfer<Name>, unknown>,
): Promise<Record<Name, Measurements>> {
  const hosts = Object.entries<Entrant>(entrants).map(([name, entrant]) => ({
    name,
    ...startHost(bench, entrant),
  }));
  try {
    const contenders = Object.fromEntries(hosts.map(({ name, contender }) => [name, contender]));
    return await interleave(contenders as Record<Name, Contender>, { rounds: bench.rounds, expected });
  } finally {
    await Promise.all(hosts.map(({ stop }) => stop()));
  }
}

function startHost(bench: Bench, entrant: Entrant): Host {
  const options = { ...entrant.options, folder: newFolder(bench) };
  const child = fork(benchPath('harness/host.js'), [JSON.stringify({ ...entrant, options })], {
    cwd: bench.project,
    env: CHILD_ENV,
    execArgv: [],
    stdio: ['ignore', 2, 2, 'ipc'],
  });
  const exited = once(child, 'exit');
  let isWarm = false;
  return {
    async contender() {
      const batchMs = isWarm ? BATCH_MS : WARM_UP_MS;
      isWarm = true;
      if (child.connected) child.send({ atLeastMs: bench.quick ? 0 : batchMs });
      const reply = await Promise.race([once(child, 'message'), exited.then(() => undefined)]);
      if (!reply) throw new Error(`"${entrant.name}" of ${entrant.file} failed.`);
      return reply[0] as Sample;
    },
    async stop() {
      child.kill();
      await exited;
    },
  };
}
