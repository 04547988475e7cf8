import { z } from 'zod';
import { parsed } from '../schemas.ts';

/** Throws unless each of a pattern's sizes is a whole number from `least` up. */
export function checkCounts(pattern: string, counts: Record<string, number>, least = 1): void {
  const schema = z.record(z.string(), z.int().min(least));
  parsed(schema, counts, { category: 'spec', what: 'size', owner: pattern });
}
