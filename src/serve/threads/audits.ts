import type { Exported } from '../../audit/bundle/exported.ts';
import type { Verification, VerifyOptions } from '../../audit/verify/verification.ts';
import type { Why } from '../../audit/why/why.ts';
import { openRun } from '../../audit/stored-run.ts';
import { openWorkspace, type FabricOptions } from '../../fabric/workspace.ts';

/** What a thread can be asked about a stored run: methods of `StoredRun`, whose results are plain data. */
export interface Audits {
  why(numberOrReference: string | number): Promise<Why>;
  verify(options?: { head?: string | undefined }): Promise<Verification>;
  report(): Promise<string>;
  export(file: string): Promise<Exported>;
}

export type Audit = <Name extends keyof Audits>(
  runId: string,
  name: Name,
  ...args: Parameters<Audits[Name]>
) => ReturnType<Audits[Name]>;

/** `onSteps` hears how many steps are about to be computed again. */
export async function audit(
  options: FabricOptions,
  {
    runId,
    name,
    args,
    modules,
  }: { runId: string; name: keyof Audits; args: unknown[]; modules: readonly string[] },
  onSteps?: (steps: number) => void,
): Promise<unknown> {
  if (name !== 'verify') {
    const run = await openRun(runId, options);
    return (run[name] as (...args: unknown[]) => Promise<unknown>)(...args);
  }
  const { openRecord } = await import('../../audit/record/open.ts');
  const { verifyRecord } = await import('../../audit/verify/verify.ts');
  const workspace = await openWorkspace(options);
  const record = openRecord(runId, workspace);
  if (record.outcome) onSteps?.(record.outcome.steps.length);
  return verifyRecord(record, { ...workspace, modules }, args[0] as VerifyOptions | undefined);
}
