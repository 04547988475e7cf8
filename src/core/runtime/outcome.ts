import type { Answer, Basis, Origin } from '../contracts/answer.ts';
import { refOf, type ArtifactRef, type Handle } from '../contracts/artifact.ts';
import type { Provenance, ValueRecord } from '../contracts/run.ts';
import type { ErrorReport } from '../errors/fabric-error.ts';
import { mapValues, type Json, type JsonObject, type Key } from '../values/json.ts';
import { startsWith } from '../values/key-path.ts';

/** An artifact on its way between steps. */
export interface Value {
  handle: Handle;
  from: Provenance;
  /** Set when a model said it, or it was computed from what a model said. */
  quoted?: true;
}

export type Values = Readonly<Record<string, Value>>;

export type Undo = (() => Promise<void>)[];

interface OutcomeBase {
  path: string;
  /** A step's component; absent for other nodes. */
  component?: string;
  inputs?: Values;
  /** The outcomes of the nodes inside it, by id. */
  parts?: Parts | undefined;
  /** Only for a group: the nodes that ran directly inside it, in order. */
  members?: readonly Member[] | undefined;
  /** The compensations of what finished inside it, in order. */
  undo?: Undo;
}

export interface Member {
  id: string;
  outcome: NodeOutcome;
  /** Its item's position, in a map. */
  index?: number;
  /** Set when it is no part of an answer, as when a later iteration took its place. */
  hidden?: boolean;
}

export interface Finished extends OutcomeBase {
  status: 'ok' | 'repaired';
  result: Json;
  params: JsonObject;
  inputs: Values;
  outputs: Values;
  basis: Basis;
  /** Which parts of the result other steps produced. */
  origins: Origin[];
  /** Numbers that a model chose for its params. */
  constants?: number[];
  /** A reply's text, with its claims. */
  answer?: Answer;
  /** For a value that is no step's result, the steps that it was worked out from. */
  uses?: ReadonlyMap<string, Basis>;
  /** Set for a step in a loop whose result was only a means to the loop's own. */
  interim?: true;
}

export interface Unfinished extends OutcomeBase {
  status: 'failed' | 'skipped';
  /** Absent when a condition skipped it, which is no fault. */
  error?: ErrorReport;
  /** A failure that its error policy lets pass. */
  tolerated?: boolean;
}

export type NodeOutcome = Finished | Unfinished;

export type Parts = ReadonlyMap<string, NodeOutcome>;

export function isFinished(outcome: NodeOutcome): outcome is Finished {
  return outcome.status === 'ok' || outcome.status === 'repaired';
}

export function isFault(outcome: NodeOutcome): outcome is Unfinished & { error: ErrorReport } {
  return !isFinished(outcome) && outcome.error !== undefined && !outcome.tolerated;
}

export function finished(path: string, result: Json, rest: Partial<Finished> = {}): Finished {
  return {
    status: 'ok',
    path,
    result,
    params: {},
    inputs: {},
    outputs: {},
    basis: 'computed',
    origins: [],
    ...rest,
  };
}

export function failed(path: string, error: ErrorReport): Unfinished {
  return { status: error.category === 'cancelled' ? 'skipped' : 'failed', path, error };
}

/** The origins of an outcome whose result is placed at `at` inside another's. */
export function originsAt(at: readonly Key[], { path, basis, origins }: Finished): Origin[] {
  const inner = origins.map((origin) => ({ ...origin, at: [...at, ...origin.at.slice(1)] }));
  return [{ at: [...at], path, from: ['result'], basis }, ...inner];
}

/** The step that really produced what is at `keys` (`result`, …). A value with a quoted part is quoted. */
export function producerOf(outcome: Finished, keys: readonly Key[]): { path: string; basis: Basis } {
  const { path, basis } = outcome.origins.findLast(({ at }) => startsWith(keys, at)) ?? outcome;
  const holdsQuoted = outcome.origins.some((part) => part.basis === 'quoted' && startsWith(part.at, keys));
  return { path, basis: holdsQuoted ? 'quoted' : basis };
}

/** The same outcome, with nothing in it passing for computed. */
export function asQuoted(outcome: Finished): Finished {
  return {
    ...outcome,
    basis: 'quoted',
    origins: outcome.origins.map((origin) => ({ ...origin, basis: 'quoted' })),
    outputs: mapValues(outcome.outputs, (value) => ({ ...value, quoted: true })),
  };
}

/** The same outcome, with what the steps at `paths` gave no longer passing for computed. */
export function quotedFrom(paths: ReadonlySet<string>, outcome: Finished): Finished {
  const quote = <Part extends { path: string; basis: Basis }>(part: Part): Part =>
    paths.has(part.path) ? { ...part, basis: 'quoted' } : part;
  const parts = [...(outcome.parts ?? [])].map(
    ([id, part]) => [id, isFinished(part) ? quotedFrom(paths, part) : part] as const,
  );
  return { ...quote(outcome), origins: outcome.origins.map(quote), parts: outcome.parts && new Map(parts) };
}

/** The same outcome, with the steps at `paths` marked as interim at any depth. */
export function withInterim(paths: ReadonlySet<string>, outcome: NodeOutcome): NodeOutcome {
  const members = outcome.members?.map((member) => ({
    ...member,
    outcome: withInterim(paths, member.outcome),
  }));
  if (members) return { ...outcome, members };
  return isFinished(outcome) && paths.has(outcome.path) ? { ...outcome, interim: true } : outcome;
}

export function refsOf(values: Values): Record<string, ArtifactRef> {
  return mapValues(values, ({ handle }) => refOf(handle));
}

export function recordsOf(values: Values): Record<string, ValueRecord> {
  return mapValues(values, ({ handle, from }) => ({
    ...refOf(handle),
    from,
    ...(handle.profile.rows !== undefined && { rows: handle.profile.rows }),
  }));
}

export function handlesOf(values: Values): Record<string, Handle> {
  return mapValues(values, ({ handle }) => handle);
}
