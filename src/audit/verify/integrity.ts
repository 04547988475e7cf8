import { damaged, type BlobSource } from '../../adapters/store/blobs.ts';
import { isUnfinished, type RunOutcome } from '../../core/contracts/run.ts';
import { blobsOf, type RunRecord } from '../record/open.ts';
import { finding } from './finding.ts';

/**
 * Opening a record checks its chain. This checks the blobs, whether or not a replay would read them, and
 * gives a source that hands each input on once without reading it again.
 */
export function checkBlobs({ journal, blobs, file }: RunRecord): BlobSource {
  const { inputs } = journal.start.request;
  const checked = new Map<string, Uint8Array>();
  for (const hash of blobsOf(journal)) {
    const bytes = blobs.get(hash);
    if (inputs.some((input) => input.hash === hash)) checked.set(hash, bytes);
  }
  const input = inputs.find(({ hash, bytes }) => checked.get(hash)?.length !== bytes);
  if (input) throw damaged(`The input "${input.name}" is not of its recorded size.`, { file, line: 1 });
  return {
    get(hash) {
      const bytes = checked.get(hash) ?? blobs.get(hash);
      checked.delete(hash);
      return bytes;
    },
  };
}

export function finalOutcome({ journal, outcome, file }: RunRecord): RunOutcome {
  const { entries, isTorn } = journal;
  const closing = entries.findIndex((entry) => entry.type === 'end' && !isUnfinished(entry.outcome));
  if (closing >= 0 && (isTorn || closing < entries.length - 1)) {
    throw damaged('The journal goes on after the run has ended.', { file, line: closing + 2 });
  }
  if (outcome && closing >= 0) return outcome;
  const how = outcome ? `it is ${outcome.status}` : 'its journal has no closing line';
  const hint = outcome ? undefined : 'It crashed, is still going, or lost its last lines.';
  throw finding('unfinished_run', [], `The run did not finish: ${how}.`, hint);
}
