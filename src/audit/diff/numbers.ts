import type { Claim } from '../../core/contracts/answer.ts';
import type { StepRecord } from '../../core/contracts/run.ts';
import { targetOf } from '../../core/grounding/references.ts';
import type { Target } from '../../core/grounding/resolve.ts';
import { plainName } from '../../core/runtime/paths.ts';
import { firstDifference, type Json, type Key } from '../../core/values/json.ts';
import { EARLIER_RUN } from '../../fabric/conversation.ts';
import { lineageIn } from '../why/lineage.ts';
import { resolveIn, sourceOf } from '../why/sources.ts';
import type { Side } from './pairing.ts';
import { renamesBetween } from './params.ts';

/** A value in one run. `text` is null if that run's answer does not show it. */
export interface Reading {
  value: Json;
  text: string | null;
  path: string | null;
  ref: string | null;
}

/** One thing that either answer gives a number for. */
export interface Matched {
  /** What it is, without its step's id, such as `Gentoo.mean_mass`. */
  keys: Key[];
  old: Reading | null;
  new: Reading | null;
}

/** A number is looked for in the other run's results, so it is found even where that answer leaves it out. */
export function matchNumbers(a: Side, b: Side): Matched[] {
  const ofA = a.run.outcome.answer.claims.map((claim) => matchClaim(a, b, claim));
  const ofB = b.run.outcome.answer.claims.map((claim) => matchClaim(b, a, claim));
  const all: Matched[] = [
    ...ofB.map(({ keys, here, there }) => ({ keys, old: there, new: here })),
    ...ofA.map(({ keys, here, there }) => ({ keys, old: here, new: there })),
  ];
  const seen = new Map<string, Matched[]>();
  return all.filter((one) => {
    const place = JSON.stringify([one.old?.path, one.old?.value, one.new?.path, one.new?.value]);
    const alike = seen.get(place) ?? [];
    if (alike.some((other) => isSameNumber(one, other))) return false;
    seen.set(place, [...alike, one]);
    return true;
  });
}

function matchClaim(
  own: Side,
  other: Side,
  claim: Claim,
): { keys: Key[]; here: Reading; there: Reading | null } {
  const here = readingOf(claim);
  const step = claim.path === null ? undefined : lineageIn(own.run).stepAt(claim.path);
  const target = step && claim.at && find(own, step, claim.at);
  const said = step && !claim.at ? matchSaid(own, other, step, claim) : undefined;
  if (said) return { ...said, here };
  if (!step || !target) {
    const twin = other.run.outcome.answer.claims.find((candidate) => isTwin(claim, candidate));
    return {
      keys: claim.at?.slice(1) ?? [claim.basis, claim.text],
      here,
      there: twin ? readingOf(twin) : null,
    };
  }
  const keys = byName(target);
  const partner = own.steps.get(step);
  const shown = keys.slice(keys[0] === 'params' || keys.length === 1 ? 0 : 1);
  if (!partner) return { keys: shown, here, there: null };
  const renames = renamesBetween(own.params.get(step)!, other.params.get(partner)!);
  const renamed = keys.map((key, depth) => (depth > 0 && renames.get(String(key))) || key);
  const there = find(other, partner, renamed) ?? find(other, partner, keys);
  return { keys: shown, here, there: there ? readingAt(other, partner, there) : null };
}

/** Numbers that a step only said have no place in its result. If both said as many, they are matched in order. */
function matchSaid(
  own: Side,
  other: Side,
  step: StepRecord,
  claim: Claim,
): { keys: Key[]; there: Reading } | undefined {
  const saidBy = ({ run }: Side, teller: StepRecord | undefined): Claim[] =>
    run.outcome.answer.claims.filter(({ path, at }) => !at && path === teller?.path);
  const [mine, theirs] = [saidBy(own, step), saidBy(other, own.steps.get(step))];
  if (mine.length !== theirs.length) return undefined;
  const index = mine.indexOf(claim);
  return {
    keys: [plainName(step.path), ...(mine.length > 1 ? [index + 1] : [])],
    there: readingOf(theirs[index]!),
  };
}

function find({ run }: Side, step: StepRecord, keys: readonly Key[]): Target | undefined {
  const found = step.basis && resolveIn(sourceOf(run, step), step.id, targetOf(step.id, keys));
  return found && !('msg' in found) ? found : undefined;
}

/** Names each row by its key cells, since its position may differ in the other run. */
function byName({ keys, labels }: Target): Key[] {
  return keys.flatMap((key, depth): Key[] => {
    const cells = labels.filter((label) => label.depth === depth && label.column !== undefined);
    return cells.length > 0 ? cells.map(({ name }) => name) : [key];
  });
}

function readingOf({ value, text, path, ref }: Claim): Reading {
  return { value, text, path, ref };
}

function readingAt({ run }: Side, { id, path }: StepRecord, { keys, value }: Target): Reading {
  const claim = run.outcome.answer.claims.find((one) => one.path === path && !firstDifference(one.at, keys));
  return claim ? readingOf(claim) : { value, text: null, path, ref: targetOf(id, keys) };
}

/** For a number that no step of its own run holds: one that was typed, or carried over. */
function isTwin(claim: Claim, other: Claim): boolean {
  if (claim.at) return other.path?.startsWith(EARLIER_RUN) === true && !firstDifference(claim.at, other.at);
  return !other.at && claim.basis === other.basis && claim.value === other.value;
}

/** A step may give one number in its result and again in its table. */
function isSameNumber(x: Matched, y: Matched): boolean {
  const sides = (['old', 'new'] as const).map((side) => [x[side], y[side]] as const);
  if (sides.some(([one, other]) => one?.path !== other?.path || firstDifference(one?.value, other?.value)))
    return false;
  if (sides.some(([one, other]) => one?.ref && one.ref === other?.ref)) return true;
  const length = Math.min(x.keys.length, y.keys.length);
  return !firstDifference(x.keys.slice(-length), y.keys.slice(-length));
}
