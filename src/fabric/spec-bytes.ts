import type { FabricSpec } from '../core/contracts/settings.ts';

const LATEST = new WeakMap<FabricSpec, { budget: string; bytes: Uint8Array }>();

/** A fabric's spec under a run's budget, as the run records it. It is large, and most runs share one. */
export function specBytes(base: FabricSpec, budget: FabricSpec['budget']): Uint8Array {
  const stated = JSON.stringify(budget);
  const latest = LATEST.get(base);
  if (latest?.budget === stated) return latest.bytes;
  const bytes = Buffer.from(JSON.stringify({ ...base, budget }));
  LATEST.set(base, { budget: stated, bytes });
  return bytes;
}
