import { resolve } from 'node:path';
import type { RunResult } from '../core/contracts/run.ts';
import {
  byName,
  checkOptions,
  FABRIC_OPTIONS,
  text,
  workflowOrModule,
  type Shape,
} from '../fabric/check-options.ts';
import { homeOf, openWorkspace, type FabricOptions } from '../fabric/workspace.ts';
import type { Exported } from './bundle/exported.ts';
import type { Diff } from './diff/diff.ts';
import type { RunRecord } from './record/open.ts';
import type { Trace } from './trace/trace.ts';
import type { Verification, VerifyOptions } from './verify/verification.ts';
import type { Why } from './why/why.ts';

const VERIFY_OPTIONS: Shape<VerifyOptions> = { head: text, inputs: byName, program: workflowOrModule };

/** A run that was made earlier, here or elsewhere. Each method loads its code on first use. */
export interface StoredRun {
  id: string;
  /** As recorded, and so unchecked until `verify` passes. Absent for a run that crashed. */
  result: RunResult | undefined;
  /** Computes the run again with the code of the fabric that the options name. */
  verify(options?: VerifyOptions): Promise<Verification>;
  /** Where a number came from: one as the answer shows it, or a reference. */
  why(numberOrReference: string | number): Promise<Why>;
  /** An output's whole value, such as a table: by its name in `result.outputs`, or as `step.port`. */
  output(name: string): Promise<unknown>;
  /** Its agents, plans, steps and model calls. */
  trace(): Promise<Trace>;
  /** What changed from this run to `newer`, which is named like any run. */
  diff(newer: string): Promise<Diff>;
  /** The run as one self-contained HTML page. */
  report(): Promise<string>;
  /** Writes a bundle, which holds the run's data. */
  export(file: string): Promise<Exported>;
}

/** `ref` is a run's id, the start of one, `last`, or a bundle's path. It rejects if the chain is broken. */
export async function openRun(ref: string, options: Omit<FabricOptions, 'model'> = {}): Promise<StoredRun> {
  checkOptions('openRun', FABRIC_OPTIONS, options);
  const cwd = resolve(options.cwd ?? '.');
  const { openRecord } = await import('./record/open.ts');
  const open = (name: string): RunRecord => openRecord(name, { home: homeOf({ ...options, cwd }), cwd });
  const record = open(ref);
  const { id, journal, outcome } = record;
  let result: RunResult | undefined;
  return {
    id,
    // A copy, so that a caller cannot change what is verified. It is large, so it is made on first use.
    get result() {
      return (result ??= outcome && { ...structuredClone(outcome), run_id: id, head: journal.head });
    },
    set result(value) {
      result = value;
    },
    async verify(pins) {
      checkOptions('verify', VERIFY_OPTIONS, pins);
      const { verifyRecord } = await import('./verify/verify.ts');
      return verifyRecord(record, await openWorkspace({ ...options, cwd }), pins);
    },
    async why(numberOrReference) {
      const { explainNumber } = await import('./why/why.ts');
      return structuredClone(explainNumber(record, String(numberOrReference)));
    },
    async output(name) {
      const { findOutput, valuesOf } = await import('./outputs/outputs.ts');
      const found = findOutput(outcome ?? { outputs: {}, steps: [] }, name);
      return valuesOf(record, (await openWorkspace({ ...options, cwd })).code)(found);
    },
    async trace() {
      const { traceRun } = await import('./trace/trace.ts');
      return structuredClone(traceRun(record, homeOf({ ...options, cwd })));
    },
    async diff(newer) {
      const { diffRuns } = await import('./diff/diff.ts');
      return structuredClone(diffRuns(record, open(newer)));
    },
    async report() {
      const { reportOf } = await import('./report/document.ts');
      return reportOf(record);
    },
    async export(file) {
      const { exportRecord } = await import('./bundle/write.ts');
      return exportRecord(record, resolve(cwd, file));
    },
  };
}
