import { journalFile } from '../../adapters/store/home.ts';
import type { Versions } from '../../adapters/store/journal-format.ts';
import { isRunning } from '../../adapters/store/locks.ts';
import type { ErrorReport } from '../../core/errors/fabric-error.ts';
import { distrusting } from '../record/distrust.ts';
import type { RunRecord } from '../record/open.ts';
import { overviewOf, type Overview } from '../runs/overview.ts';
import { callsOf, type ModelCall } from './calls.ts';
import type { TraceNode } from './nodes.ts';
import { treeOf } from './tree.ts';

export interface Trace extends Overview {
  versions: Versions;
  /** When it was taken up again, each time. */
  resumed_at: string[];
  tree: TraceNode[];
  calls: ModelCall[];
  warnings: string[];
  errors: ErrorReport[];
}

/** All that happened in a run, as far as its journal goes. `home` tells whether it is still running. */
export function traceRun(record: RunRecord, home: string): Trace {
  return distrusting([record], () => traceOf(record, home));
}

function traceOf(record: RunRecord, home: string): Trace {
  const { journal, outcome, file, id } = record;
  const calls = callsOf(record);
  return {
    ...overviewOf(journal, () => file === journalFile(home, id) && isRunning(home, id)),
    versions: journal.start.versions,
    resumed_at: journal.entries.flatMap((entry) => (entry.type === 'resume' ? [entry.resumed_at] : [])),
    tree: treeOf(record, calls),
    calls,
    warnings: outcome?.warnings ?? [],
    errors: outcome?.errors ?? [],
  };
}
