import type { State } from '../../core/contracts/program.ts';
import type { StateView } from '../../core/runtime/effects.ts';
import { isList, type Json } from '../../core/values/json.ts';

const MAX_ITEMS_COPIED_UNREAD = 256;

/** The state as one function sees it. Each result is copied when first read, so that no function can change it for another. */
export class WatchedState implements ProxyHandler<State> {
  readonly #taken = new Map<string, Json>();
  readonly state: State = new Proxy<State>({}, this);

  constructor(private readonly view: StateView) {}

  get used(): string[] {
    return [...this.#taken.keys()];
  }

  get(_: State, name: string | symbol): Json | undefined {
    if (typeof name !== 'string') return undefined;
    if (this.#taken.has(name)) return this.#taken.get(name);
    const result = this.view.read(name);
    if (result === undefined) return undefined;
    const copy = copyOf(result);
    this.#taken.set(name, copy);
    return copy;
  }

  has(_: State, name: string | symbol): boolean {
    return typeof name === 'string' && this.view.read(name) !== undefined;
  }

  ownKeys(): string[] {
    return this.view.names();
  }

  getOwnPropertyDescriptor(target: State, name: string | symbol): PropertyDescriptor | undefined {
    if (!this.has(target, name)) return undefined;
    return { get: () => this.get(target, name), enumerable: true, configurable: true };
  }

  set(): boolean {
    return false;
  }
}

/** A field's long list is copied only if it is read, or each item's step would pay for the whole of `payload.items`. */
export function copyOf(value: Json): Json {
  if (typeof value !== 'object' || value === null) return value;
  if (isList(value)) return value.map(copyOf);
  // Spreading makes even `__proto__` a field of its own, which is then safe to assign.
  const copy = { ...value };
  for (const [key, field] of Object.entries(value)) {
    if (isList(field) && field.length > MAX_ITEMS_COPIED_UNREAD)
      Object.defineProperty(copy, key, copiedOnRead(field));
    else if (typeof field === 'object') copy[key] = copyOf(field);
  }
  return copy;
}

function copiedOnRead(list: Json): PropertyDescriptor {
  let held: { value: Json } | undefined;
  return {
    get: () => (held ??= { value: copyOf(list) }).value,
    set: (value: Json) => void (held = { value }),
  };
}
