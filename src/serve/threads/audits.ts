import type { Exported } from '../../audit/bundle/exported.ts';
import type { Trace } from '../../audit/trace/trace.ts';
import type { Verification } from '../../audit/verify/verification.ts';
import type { Why } from '../../audit/why/why.ts';
import { openRun } from '../../audit/stored-run.ts';
import type { FabricOptions } from '../../fabric/workspace.ts';

/** What a thread can be asked about a stored run: the methods of `StoredRun` whose results are plain data. */
export interface Audits {
  why(numberOrReference: string | number): Promise<Why>;
  verify(options?: { head?: string | undefined }): Promise<Verification>;
  report(): Promise<string>;
  trace(): Promise<Trace>;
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
  { runId, name, args }: { runId: string; name: keyof Audits; args: unknown[] },
  onSteps?: (steps: number) => void,
): Promise<unknown> {
  const run = await openRun(runId, options);
  if (name === 'verify' && run.result) onSteps?.(run.result.steps.length);
  return (run[name] as (...args: unknown[]) => Promise<unknown>)(...args);
}
