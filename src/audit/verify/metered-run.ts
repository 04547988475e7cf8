import { damaged } from '../../adapters/store/blobs.ts';
import type { PlanTree } from '../../core/contracts/plan-tree.ts';
import type { RunTarget } from '../../core/contracts/run.ts';
import type { EffectPort } from '../../core/runtime/effects.ts';
import type { Run } from '../../core/runtime/place.ts';
import { isObject, mapValues } from '../../core/values/json.ts';
import type { RunRecord } from '../record/open.ts';

const FREE_READS = 20_000;
const READS_PER_ENTRY = 50;
/** Skipped steps and a map's items take few bytes to claim, so they earn only so much. */
const MAX_READS_WITHOUT_EFFECTS = 1_000_000;

/**
 * A forged loop or retry could go round for ever without asking for an effect. Each round reads the
 * spec or a node's kind, so those reads are rationed, by the size of the record that they must explain.
 */
export function meteredRun({ spec, journal, outcome, bytes, file }: RunRecord, port: EffectPort): Run {
  const claimed = bytes.length + READS_PER_ENTRY * (outcome?.steps.length ?? 0);
  let left =
    FREE_READS + READS_PER_ENTRY * journal.entries.length + Math.min(claimed, MAX_READS_WITHOUT_EFFECTS);
  const spend = <T>(value: T): T => {
    if (left-- > 0) return value;
    throw damaged('The replay does far more work than the record accounts for.', { file });
  };
  const { request } = journal.start;
  return {
    get spec() {
      return spend(spec);
    },
    request: { ...request, target: meteredTarget(request.target, spend) },
    port,
    emit: () => {},
  };
}

function meteredTarget(target: RunTarget, spend: <T>(value: T) => T): RunTarget {
  if (target.kind !== 'tree') return target;
  // Only nodes are metered, since data such as a payload may have a `kind` too.
  return { ...target, tree: metered(target.tree, spend) as PlanTree };
}

function metered(value: unknown, spend: <T>(value: T) => T): unknown {
  if (Array.isArray(value)) return value.map((item) => metered(item, spend));
  if (!isObject(value)) return value;
  const copy = mapValues(value, (field) => metered(field, spend));
  if (!Object.hasOwn(copy, 'kind')) return copy;
  const { kind } = copy;
  return Object.defineProperty(copy, 'kind', { enumerable: true, get: () => spend(kind) });
}
