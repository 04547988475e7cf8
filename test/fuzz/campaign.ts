import fc from 'fast-check';
import { FabricError } from '../../src/core/errors/fabric-error.ts';

const SCALE = Number(process.env.FUZZ_SCALE ?? 1);
const SEED = Number(process.env.FUZZ_SEED ?? fc.readConfigureGlobal().seed);

/** The options of a fuzz test, whose time grows with the campaign. */
export const patience = { timeout: 60_000 * Math.max(1, SCALE) };

/** Checks that `holds` does not throw, for `runs` cases times FUZZ_SCALE. */
export function fuzz(runs, arbitraries, holds) {
  const property = fc.asyncProperty(...arbitraries, async (...drawn) => void (await holds(...drawn)));
  return fc.assert(property, { seed: SEED, numRuns: Math.ceil(runs * SCALE), includeErrorInReport: true });
}

/** `{ value }`, or `{ error }` if the work refuses its input properly. Any other exception fails the test. */
export async function attempt(work) {
  try {
    return { value: await work() };
  } catch (error) {
    if (!FabricError.is(error) || error.details.length === 0) throw error;
    return { error };
  }
}
