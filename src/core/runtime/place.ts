import type { RunEvent } from '../contracts/events.ts';
import type { RunRequest } from '../contracts/run.ts';
import type { FabricSpec } from '../contracts/settings.ts';
import type { EffectKind, EffectPort, Interrupts, Outcome, RequestOf, ValueOf } from './effects.ts';
import type { Frame } from './frame.ts';

const STARTED_TOGETHER = 32;

export interface Run {
  spec: FabricSpec;
  request: RunRequest;
  port: EffectPort;
  /** For progress only: nothing may depend on it. */
  emit(event: RunEvent): void;
  /** Present while replies are held back: what to do once they are released. */
  onRelease?: (() => Promise<void>)[];
}

/** Where in which run some work is done. */
export interface Place {
  run: Run;
  frame: Frame;
  interrupts: Interrupts;
  /** Whether a node around it has a rollback policy. */
  rollsBack?: boolean | undefined;
}

/** The same place but for its frame. It is written out, since every step pays for it and a spread is slow. */
export function placeAt({ run, interrupts, rollsBack }: Place, frame: Frame): Place {
  return { run, frame, interrupts, rollsBack };
}

export function perform<Kind extends EffectKind>(
  { run, frame, interrupts }: Place,
  kind: Kind,
  request: RequestOf<Kind>,
  name: string = kind,
): Promise<Outcome<ValueOf<Kind>>> {
  return run.port.perform({ path: frame.effect(name), kind, request }, interrupts);
}

/** All that the user has said in this conversation. */
export function userWords({ request }: Run): string[] {
  return [...(request.conversation?.turns.map((turn) => turn.question) ?? []), request.question];
}

/**
 * Starts work on every item, in order, and waits for none of it until all has started. A long list is started
 * a microtask apart, so that quick work ends and is freed as the list goes on, and is not all held at once.
 */
export async function fanOut<Item, T>(
  items: readonly Item[],
  start: (item: Item, index: number) => Promise<T>,
): Promise<T[]> {
  const started: Promise<T>[] = [];
  for (const [index, item] of items.entries()) {
    if (index >= STARTED_TOGETHER) await Promise.resolve();
    started.push(start(item, index));
  }
  return allOf(started);
}

/** Like `Promise.all`, but a halt waits for the rest, so that nothing is still running when the run ends. */
export async function allOf<T>(work: Iterable<Promise<T>>): Promise<T[]> {
  return (await Promise.allSettled(work)).map((settled) => {
    if (settled.status === 'rejected') throw settled.reason;
    return settled.value;
  });
}
