import type { LoadedSpecs } from '../../adapters/specs/loaded-specs.ts';
import type { Workshop } from '../../fabric/handlers/workshop.ts';
import type { RunRecord } from '../record/open.ts';
import type { Comparer } from './comparer.ts';

/** One run, as it is being checked. */
export interface Replay {
  record: RunRecord;
  /** The recorded spec, with the auditor's code. */
  workshop: Workshop;
  /** The auditor's own fabric. */
  installed: LoadedSpecs;
  compare: Comparer;
  /** Says so if a workflow's module is not the one that made the run. */
  programChange?: string | undefined;
}
