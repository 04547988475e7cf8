import { mkdirSync } from 'node:fs';
import type { EffectEntry } from '../../adapters/store/journal-format.ts';
import { packedSize } from '../../adapters/store/packing.ts';
import { StepCache } from '../../adapters/store/step-cache.ts';
import { refOf, type ArtifactRef, type Handle } from '../../core/contracts/artifact.ts';
import { expectArtifacts } from '../../fabric/handlers/restore.ts';
import type { Workshop } from '../../fabric/handlers/workshop.ts';

type Making = EffectEntry<'load' | 'compute'>;

/** Plain data is stored as it is. Anything else is made again by the effect that made it. */
type Shared = { handle: Handle; value: unknown } | { recipe: Making };

/** The parts of requests that name values. */
interface Naming {
  inputs?: Record<string, ArtifactRef>;
  outputs?: Record<string, ArtifactRef>;
  artifact?: ArtifactRef;
}

/** Passes the values behind one run's handles between workers, by their hashes. */
export class SharedValues {
  readonly #store: StepCache;
  readonly #here = new Set<string>();

  constructor(
    private readonly workshop: Workshop,
    folder: string,
  ) {
    mkdirSync(folder, { recursive: true });
    this.#store = new StepCache(folder);
  }

  async publish(recipe: Making): Promise<void> {
    if ('error' in recipe.outcome) return;
    const made = recipe.outcome.value;
    for (const handle of 'handle' in made ? [made.handle] : Object.values(made.outputs)) {
      if (!('hash' in handle)) continue;
      const value = await this.workshop.artifacts.get(refOf(handle));
      const shared: Shared = packedSize(value) === undefined ? { recipe } : { handle, value };
      this.#store.put(handle.hash, shared);
      this.#here.add(handle.hash);
    }
  }

  /** Takes in the values that a request names. Any that is not found is left to the journal's recipes. */
  fetch(request: unknown): void {
    const { inputs = {}, outputs = {}, artifact } = (request ?? {}) as Naming;
    for (const ref of [...Object.values(inputs), ...Object.values(outputs), artifact]) {
      if (!ref || !('hash' in ref) || this.#here.has(ref.hash)) continue;
      const shared = this.#store.get(ref.hash) as Shared | undefined;
      if (!shared) continue;
      this.#here.add(ref.hash);
      if ('value' in shared) this.workshop.artifacts.adopt(shared.handle, shared.value);
      else {
        this.fetch(shared.recipe.request);
        expectArtifacts(this.workshop, [shared.recipe]);
      }
    }
  }
}
