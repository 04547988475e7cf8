import { HEDDLE_VERSION } from '../../adapters/code/installation.ts';
import { packedSize } from '../../adapters/store/packing.ts';
import { digest } from '../../adapters/code/code-hash.ts';
import type { StepCache } from '../../adapters/store/step-cache.ts';
import { refOf, type Handle } from '../../core/contracts/artifact.ts';
import type { StoredInput } from '../../core/contracts/run.ts';
import type { RequestOf, ValueOf } from '../../core/runtime/effects.ts';
import { compute } from './compute.ts';
import { formatOf, load, readerOf } from './load.ts';
import { seedAt } from './random.ts';
import type { Workshop } from './workshop.ts';

/** Outputs up to this size are always kept. */
const SMALL_BYTES = 1 << 20;
/** A step that makes its outputs faster than this is cheaper to do again than to store and read. */
const MAX_BYTES_PER_MS = 50_000;

interface Output {
  handle: Handle;
  value: unknown;
}

interface Entry<Value> {
  value: Value;
  outputs: Output[];
}

/** `load` and `compute` for one run, through the step cache. */
export class CachedSteps {
  readonly #hits = new Set<string>();
  readonly #contracts = new Map<string, string>();

  constructor(
    private readonly workshop: Workshop,
    private readonly cache: StepCache,
  ) {}

  wasCached(path: string): boolean {
    return this.#hits.has(path);
  }

  async load(input: StoredInput, path: string): Promise<ValueOf<'load'>> {
    const { workshop } = this;
    if (input.type !== undefined) return load(workshop, input);
    const { file, name, hash, options } = input;
    const reader = await readerOf(workshop.code, input).identity();
    const key = digest([
      'load',
      await this.#setting(),
      reader,
      file ?? name,
      hash,
      options,
      // A pack's readers share one code hash.
      formatOf(workshop.code, input),
    ]);
    const found = this.#take<ValueOf<'load'>>(key, path);
    if (found) return found;
    const value = await load(workshop, input);
    await this.#keep(key, value, [value.handle], Infinity);
    return value;
  }

  async compute(request: RequestOf<'compute'>, path: string): Promise<ValueOf<'compute'>> {
    const key = await this.#keyOf(request);
    const seededKey = digest([key, seedAt(path)]);
    const found =
      this.#take<ValueOf<'compute'>>(key, path) ?? this.#take<ValueOf<'compute'>>(seededKey, path);
    if (found) return found;
    let isSeeded = false;
    const started = performance.now();
    const value = await compute(this.workshop, request, path, () => (isSeeded = true));
    const worthwhileBytes = SMALL_BYTES + (performance.now() - started) * MAX_BYTES_PER_MS;
    await this.#keep(isSeeded ? seededKey : key, value, Object.values(value.outputs), worthwhileBytes);
    return value;
  }

  async #keyOf(request: RequestOf<'compute'>): Promise<string> {
    const { spec, code, artifacts } = this.workshop;
    const { component } = request;
    const { identity } = await code.component(component);
    if (!this.#contracts.has(component)) this.#contracts.set(component, digest(spec.skills[component]));
    // A profile may say more of a value than its hash covers.
    const profiles = await Promise.all(Object.values(request.inputs).map((ref) => artifacts.profileOf(ref)));
    return digest([
      'compute',
      await this.#setting(),
      identity,
      this.#contracts.get(component),
      request,
      profiles,
    ]);
  }

  async #setting(): Promise<unknown> {
    const { spec, code } = this.workshop;
    return [HEDDLE_VERSION, await code.typesHash(), spec.limits];
  }

  #take<Value>(key: string, path: string): Value | undefined {
    const entry = this.cache.get(key) as Entry<Value> | undefined;
    if (!entry) return undefined;
    for (const { handle, value } of entry.outputs) this.workshop.artifacts.adopt(handle, value);
    this.#hits.add(path);
    return entry.value;
  }

  /** Only plain data is kept, as it is: a type's own encoding may leave out what does not identify a value. */
  async #keep(key: string, value: object, handles: Handle[], maxBytes: number): Promise<void> {
    const { artifacts } = this.workshop;
    const outputs: Output[] = [];
    for (const handle of handles.filter((one) => 'hash' in one))
      outputs.push({ handle, value: await artifacts.get(refOf(handle)) });
    if ((packedSize(outputs) ?? Infinity) < maxBytes) this.cache.put(key, { value, outputs });
  }
}
