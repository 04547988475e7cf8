import type { Measurements } from './rounds.ts';
import { ratioOf, summarise, type Summary } from './statistics.ts';

export type Target = { atMost: number } | { below: number };

export interface Row {
  work: string;
  peer: string;
  unit: 'ms' | 'bytes';
  /** One value a round. */
  ours: number[];
  theirs: number[];
  /** A row without one is only listed. */
  target?: Target;
}

interface Comparison extends Pick<Row, 'work' | 'peer' | 'target'> {
  ours: Measurements;
  theirs: Measurements;
}

/** With `per`, the time of one of that many steps or turns. */
export function timeRow({ ours, theirs, ...row }: Comparison, per = 1): Row {
  const share = (ms: number): number => ms / per;
  return { ...row, unit: 'ms', ours: ours.ms.map(share), theirs: theirs.ms.map(share) };
}

export function memoryRow({ ours, theirs, work, ...row }: Comparison): Row {
  return { ...row, work: `${work}: memory`, unit: 'bytes', ours: ours.peakBytes, theirs: theirs.peakBytes };
}

export const HEADING = [
  line(['Case', 'Heddle', 'Against', 'Peer', 'Ratio', 'Target', 'Verdict']),
  line(['---', '--:', '---', '--:', '--:', '---', '---']),
].join('\n');

export function formatRow({ work, peer, unit, ours, theirs, target }: Row): string {
  const ratio = ratioOf(ours, theirs);
  return line([
    work,
    formatAmount(ours, unit),
    peer,
    formatAmount(theirs, unit),
    withRange(ratio, 1, '×'),
    ...judge(ratio.median, target),
  ]);
}

export function formatAmount(values: number[], unit: Row['unit']): string {
  const summary = summarise(values);
  if (unit === 'bytes') return withRange(summary, 1 << 20, ' MiB');
  if (summary.median < 1) return withRange(summary, 0.001, ' µs');
  return summary.median < 1000 ? withRange(summary, 1, ' ms') : withRange(summary, 1000, ' s');
}

export function formatCount(count: number): string {
  return count.toLocaleString('en-US');
}

function judge(ratio: number, target: Target | undefined): [target: string, verdict: string] {
  if (!target) return ['', 'listed'];
  const [text, isMet] =
    'below' in target
      ? [`< ${target.below}×`, ratio < target.below]
      : [`≤ ${target.atMost}×`, ratio <= target.atMost];
  return [text, isMet ? 'met' : '**missed**'];
}

function withRange({ median, low, high }: Summary, scale: number, suffix: string): string {
  const digits = (value: number): number => Number((value / scale).toPrecision(3));
  return `${digits(median)}${suffix}${low === high ? '' : ` (${digits(low)}–${digits(high)})`}`;
}

function line(cells: string[]): string {
  return `| ${cells.join(' | ')} |`;
}
