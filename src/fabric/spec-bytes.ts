import { sha256 } from '../adapters/store/hash.ts';
import type { FabricSpec } from '../core/contracts/settings.ts';

interface Hashed {
  bytes: Uint8Array;
  hash: string;
}

const LATEST = new WeakMap<FabricSpec, Hashed & { budget: string }>();

/** A fabric's spec under a run's budget, as the run records it. It is large, and most runs share one. */
export function specBytes(base: FabricSpec, budget: FabricSpec['budget']): Hashed {
  const stated = JSON.stringify(budget);
  const latest = LATEST.get(base);
  if (latest?.budget === stated) return latest;
  const bytes = Buffer.from(JSON.stringify({ ...base, budget }));
  const made = { budget: stated, bytes, hash: sha256(bytes) };
  LATEST.set(base, made);
  return made;
}
