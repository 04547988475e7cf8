import type { RunOutcome } from '../../core/contracts/run.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import type { RunRecord } from '../../adapters/store/run-record.ts';

export type EndedRun = RunRecord & { outcome: RunOutcome };

export function ended(record: RunRecord): EndedRun {
  const { outcome, id } = record;
  if (outcome) return { ...record, outcome };
  throw FabricError.of('usage', {
    type: 'unfinished_run',
    msg: `Run ${id} has no answer: it crashed, is still going, or lost its last lines.`,
    hint: '"heddle trace" shows how far it got.',
  });
}
