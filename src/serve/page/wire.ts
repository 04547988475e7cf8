import type { Pending, RunStatus } from '../../core/contracts/run.ts';
import type { ErrorReport } from '../../core/errors/fabric-error.ts';

/** What the browser reads of a listed run. The service's own types would bring Node's with them. */
export interface ListedRun {
  run_id: string;
  status: RunStatus | 'queued' | 'running' | 'interrupted';
  created_at: string;
  question: string;
  target: string | null;
}

export interface Conversation {
  id: string;
  /** Oldest first. A run joins them when it ends or pauses. */
  turns: { run_id: string; question: string }[];
  /** The files that a follow-up will be given. */
  files: string[];
}

/** All that the page shows of a run besides its report. */
export interface ShownRun extends ListedRun {
  pending: Pending[];
  errors: ErrorReport[];
  /** Null unless the page can go on with it. */
  conversation: Conversation | null;
}
