import { damaged } from '../../adapters/store/blobs.ts';
import type { Turn } from '../../core/contracts/run.ts';
import { EARLIER_RUN } from '../../fabric/conversation.ts';
import type { RunRecord } from '../../adapters/store/run-record.ts';

/** The earlier runs of its conversation that a run's answer takes numbers from. */
export function citedRuns(record: RunRecord): { turn: Turn; run: RunRecord }[] {
  const { file, journal, outcome } = record;
  const paths =
    outcome?.answer.claims.flatMap(({ path }) => (path?.startsWith(EARLIER_RUN) ? path : [])) ?? [];
  const ids = new Set(paths.map((path) => path.slice(EARLIER_RUN.length).split('/')[0]!));
  return [...ids].map((id) => {
    const [turn, twin] = journal.start.request.conversation?.turns.filter((one) => one.run_id === id) ?? [];
    if (!turn || twin)
      throw damaged(`The answer cites the run ${id}, which is not one of its turns.`, { file });
    const run = record.earlier(id);
    if (!run) throw damaged(`The answer cites the earlier run ${id}, which is missing.`, { file });
    if (run.journal.head !== turn.head) {
      throw damaged(`The earlier run ${id} no longer has the hash that this run recorded.`, {
        file: run.file,
      });
    }
    return { turn, run };
  });
}
