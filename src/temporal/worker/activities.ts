import { truncateSync } from 'node:fs';
import type { HostOptions } from '../../fabric/documents/host-code.ts';
import type { Workspace } from '../../fabric/workspace.ts';
import type { Activities, Opened, Task } from '../protocol.ts';
import { journalOf, pinningBlobs } from '../scratch.ts';
import { appendAt } from './append.ts';
import { openBench, readStoredRun, type Bench } from './bench.ts';
import type { Pulse } from './pulse.ts';

/** A bench holds its run's tables, and no worker is told when a run ends. */
const MAX_BENCHES = 32;
const BENCH_IDLE_MS = 30_000;

export function activitiesOf(workspace: Workspace, host: HostOptions, pulse: Pulse): Activities {
  const { home } = workspace;
  const benchFor = keeping((task) => openBench(workspace, host, task));
  return {
    open: (runId) => pulse.during(() => open(home, runId)),
    append: (runId, after, entries) =>
      pulse.during(() => appendAt(journalOf(home, runId), pinningBlobs(home, runId), after, entries)),
    perform: (task) => pulse.during(async (signal) => (await benchFor(task))(task, signal)),
  };
}

function open(home: string, runId: string): Opened {
  const { start, spec, entries, head, size, isTorn } = readStoredRun(home, runId);
  if (isTorn) truncateSync(journalOf(home, runId), size);
  return { start, spec, entries, position: { head, size } };
}

/** Keeps the benches of the latest turns. One that was dropped is simply opened again. */
function keeping(open: (task: Task) => Promise<Bench>): (task: Task) => Promise<Bench> {
  const kept = new Map<string, { bench: Promise<Bench>; timer: NodeJS.Timeout }>();
  const drop = (id: string): void => {
    clearTimeout(kept.get(id)?.timer);
    kept.delete(id);
  };
  return (task) => {
    const { id } = task.turn;
    const bench = kept.get(id)?.bench ?? open(task);
    drop(id);
    kept.set(id, { bench, timer: setTimeout(drop, BENCH_IDLE_MS, id).unref() });
    if (kept.size > MAX_BENCHES) drop(kept.keys().next().value!);
    bench.catch(() => drop(id));
    return bench;
  };
}
