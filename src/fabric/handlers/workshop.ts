import type { CodeRegistry } from '../../adapters/code/registry.ts';
import type { ProgramCode } from '../../core/contracts/program.ts';
import type { FabricSpec } from '../../core/contracts/settings.ts';
import { FabricError, messageOf } from '../../core/errors/fabric-error.ts';
import type { BlobSource } from '../../adapters/store/blobs.ts';
import type { Outcome } from '../../core/runtime/effects.ts';
import type { Artifacts } from './artifacts.ts';

/** All that pure effects need, whether a run is live or is being computed again. */
export interface Workshop {
  spec: FabricSpec;
  code: CodeRegistry;
  program: ProgramCode;
  blobs: BlobSource;
  artifacts: Artifacts;
}

/** Whatever code throws fails its own effect. Only a fault in the record halts the run. */
export async function outcomeOf<T>(work: () => Promise<T>): Promise<Outcome<T>> {
  try {
    return { value: await work() };
  } catch (error) {
    if (!FabricError.is(error)) {
      return { error: FabricError.of('execution', { type: 'code_error', msg: messageOf(error) }).toJSON() };
    }
    if (error.category === 'journal') throw error;
    return { error: error.toJSON() };
  }
}
