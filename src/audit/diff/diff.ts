import type { RunStatus } from '../../core/contracts/run.ts';
import { firstDifference } from '../../core/values/json.ts';
import { distrusting } from '../record/distrust.ts';
import { ended, type EndedRun } from '../record/ended.ts';
import type { RunRecord } from '../record/open.ts';
import { questionOf } from '../runs/overview.ts';
import { lineageIn } from '../why/lineage.ts';
import { causesOf } from './causes.ts';
import { matchNumbers, type Matched, type Reading } from './numbers.ts';
import { pairRuns, type Side } from './pairing.ts';
import type { Difference } from './types.ts';

export interface Change {
  /** What the number is, without its step's id. */
  name: string;
  /** Null where a run has no such number. */
  old: Reading | null;
  new: Reading | null;
  /** New less old, and that as a share of the old one's size. */
  change: number | null;
  relative_change: number | null;
  /** The first difference in its lineage. Null if only the wording differs. */
  cause: Difference | null;
}

export interface Diff {
  a: Compared;
  b: Compared;
  /** Whether the inputs, plans, code, numbers and words are all the same. */
  identical: boolean;
  same_wording: boolean;
  changes: Change[];
  /** How many numbers are the same in both. */
  unchanged: number;
  /** The first of the changes' causes, in lineage order. */
  cause: Difference | null;
  /** All that differs, whether or not it reached an answer. */
  differences: Difference[];
}

interface Compared {
  run_id: string;
  question: string;
  status: RunStatus;
}

export function diffRuns(first: RunRecord, second: RunRecord): Diff {
  return distrusting([first, second], () => diffOf(first, second));
}

function diffOf(first: RunRecord, second: RunRecord): Diff {
  // A copy, so that a run can be told from itself.
  const [a, b] = pairRuns(ended(first), ended({ ...second, outcome: structuredClone(second.outcome) }));
  const causes = causesOf(a, b);
  const numbers = matchNumbers(a, b);
  const changes = numbers
    .filter((number) => firstDifference(number.old?.value, number.new?.value))
    .map((number): Change => {
      const places = [
        { side: a, path: number.old?.path },
        { side: b, path: number.new?.path },
      ].flatMap(({ side, path }) =>
        path ? [{ side, path }, ...partnerOf(side, side === a ? b : a, path)] : [],
      );
      return { ...changeOf(number), cause: causes.firstAbove(places) };
    });
  const [old, now] = [a.run.outcome, b.run.outcome];
  const reached = new Set(changes.map(({ cause }) => cause));
  const sameWording = old.answer.text === now.answer.text;
  return {
    a: compared(a.run),
    b: compared(b.run),
    identical: sameWording && old.status === now.status && changes.length + causes.all.length === 0,
    same_wording: sameWording,
    changes,
    unchanged: numbers.length - changes.length,
    cause: causes.all.find((difference) => reached.has(difference)) ?? null,
    differences: causes.all,
  };
}

/** A number that one run lacks may be missing because of what lies above its step there. */
function partnerOf(own: Side, other: Side, path: string): { side: Side; path: string }[] {
  const step = lineageIn(own.run).stepAt(path);
  const partner = step && own.steps.get(step);
  return partner ? [{ side: other, path: partner.path }] : [];
}

function changeOf({ keys, old, new: now }: Matched): Omit<Change, 'cause'> {
  const [before, after] = [old?.value, now?.value];
  const areNumbers = typeof before === 'number' && typeof after === 'number';
  return {
    name: keys.join('.'),
    old,
    new: now,
    change: areNumbers ? after - before : null,
    relative_change: areNumbers && before !== 0 ? (after - before) / Math.abs(before) : null,
  };
}

function compared({ id, journal, outcome }: EndedRun): Compared {
  return { run_id: id, question: questionOf(journal.start.request), status: outcome.status };
}
