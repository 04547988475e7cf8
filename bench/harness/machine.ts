import { closeSync, fdatasyncSync, openSync, statfsSync, writeSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, machine, release, totalmem, type } from 'node:os';
import { join } from 'node:path';
import { formatAmount } from './table.ts';

const TMPFS = 0x01021994;
const JOURNAL_LINE = `${'x'.repeat(500)}\n`;

export function describeMachine(): string {
  const memory = `${Math.round(totalmem() / (1 << 30))} GiB`;
  const load = `load ${loadavg()[0]!.toFixed(1)} at the start`;
  return `${cpus()[0]?.model}, ${availableParallelism()} cores, ${memory}, ${type()} ${release()} ${machine()}, ${load}`;
}

export function describeDisk(folder: string): string {
  const warning = statfsSync(folder).type === TMPFS ? '. **This is memory: set TMPDIR to a disk**' : '';
  return `Appending a line and waiting for fdatasync takes ${formatAmount(timeSyncs(folder), 'ms')}${warning}`;
}

function timeSyncs(folder: string): number[] {
  const descriptor = openSync(join(folder, 'synced'), 'a');
  try {
    return Array.from({ length: 100 }, () => {
      const start = performance.now();
      writeSync(descriptor, JOURNAL_LINE);
      fdatasyncSync(descriptor);
      return performance.now() - start;
    });
  } finally {
    closeSync(descriptor);
  }
}
