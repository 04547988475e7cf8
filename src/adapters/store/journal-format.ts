import type { RunOutcome, RunRequest } from '../../core/contracts/run.ts';
import type { EffectKind, Outcome, RequestOf, ValueOf } from '../../core/runtime/effects.ts';
import { sha256 } from './hash.ts';

export const JOURNAL_FORMAT = 1;

export interface Versions {
  heddle: string;
  node: string;
  packs: Record<string, string | null>;
}

export interface StartEntry {
  type: 'start';
  format: typeof JOURNAL_FORMAT;
  run_id: string;
  /** ISO 8601, in UTC. */
  started_at: string;
  versions: Versions;
  /** The blob that holds the fabric's spec. */
  spec: string;
  request: RunRequest;
}

interface EffectEntryOf<Kind extends EffectKind> {
  type: 'effect';
  path: string;
  kind: Kind;
  /** When it started on the run's clock, and how long it took, in milliseconds. */
  at: number;
  ms: number;
  request: RequestOf<Kind>;
  outcome: Outcome<ValueOf<Kind>>;
  /** Set when the outcome came from the step cache. */
  cached?: true;
  /** Set on a call that was stopped before it started, and so took nothing from the budget. */
  unstarted?: true;
}

export type EffectEntry<Kind extends EffectKind = EffectKind> = { [K in Kind]: EffectEntryOf<K> }[Kind];

/** Opens the run again after a crash, or after a closing line that says paused or cancelled. */
interface ResumeEntry {
  type: 'resume';
  resumed_at: string;
  versions: Versions;
}

export interface EndEntry {
  type: 'end';
  at: number;
  outcome: RunOutcome;
}

export type Entry = StartEntry | EffectEntry | ResumeEntry | EndEntry;

/** Stands for an entry too long for a line, which is the blob of this hash. */
export interface SpilledEntry {
  type: 'blob';
  hash: string;
}

/** A line is `{"hash":"<hash>","entry":<text>}`. The first line has no hash before it. */
export function chainHash(previous: string, entryText: string): string {
  return sha256(previous + entryText);
}

export function formatLine(hash: string, entryText: string): string {
  return `{"hash":"${hash}","entry":${entryText}}\n`;
}
