import type { Program } from '../../core/contracts/program.ts';
import type { ErrorDetail } from '../../core/errors/fabric-error.ts';

/** Why a run did not verify. */
export type Failure = 'damaged' | 'unfinished' | 'wrong_head' | 'wrong_input' | 'missing_code' | 'different';

export interface VerifyOptions {
  /** The run's hash as it was kept elsewhere, or at least its first 12 characters. */
  head?: string | undefined;
  /** Your own copy of each input, as a path by the input's name. */
  inputs?: Record<string, string> | Map<string, string> | undefined;
  /** Your own copy of the run's workflow, or its module as `FILE[#export]`. */
  program?: Program | string | undefined;
}

export interface Tally {
  /** Computed again. */
  inputs: number;
  steps: number;
  /** Calls of a workflow's functions. */
  functions: number;
  claims: number;
  earlier_runs: number;
  /** Taken from the record, since nothing can make them again. */
  model_calls: number;
  outside_calls: number;
  tool_calls: number;
  /** People's answers and approvals. */
  answers: number;
}

export interface Verification {
  /** Both are null when the record is too damaged to open. */
  run_id: string | null;
  head: string | null;
  ok: boolean;
  status: 'verified' | Failure;
  /** The first place that fails. Its `loc` starts with an effect's path, `outcome`, `request` or `spec`. */
  problem: ErrorDetail | null;
  /** What differs, or could not be checked, though no number does. */
  notes: string[];
  /** Null unless the run verified. */
  checked: Tally | null;
}
