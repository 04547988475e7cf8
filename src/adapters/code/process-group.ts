/** Windows has no process groups. */
export const HAS_GROUPS = process.platform !== 'win32';

/** Ends a process that leads a group, with whatever it started. */
export function killGroup(pid: number): void {
  try {
    process.kill(HAS_GROUPS ? -pid : pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}
