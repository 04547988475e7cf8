import type { EventOf, RunEvent } from '../../core/contracts/events.ts';
import { tell, type Listener } from './listener.ts';

export interface RunEvents extends Listener {
  /** Listens for one type of event, until the function that it returns is called. */
  on<Type extends RunEvent['type']>(type: Type, listener: (event: EventOf<Type>) => unknown): () => void;
  /** Listens for every event, such as a recorder does. It asks for tokens only by its own `wantsTokens`. */
  attach(listener: Listener): () => void;
}

/** Hands events to many listeners. Pass it as `onEvent`, to any number of runs. */
export function runEvents(): RunEvents {
  const entries = new Set<{ type?: RunEvent['type']; listener: Listener }>();
  const add = (entry: { type?: RunEvent['type']; listener: Listener }): (() => void) => {
    entries.add(entry);
    return () => void entries.delete(entry);
  };
  const wants = (type: RunEvent['type']): Listener[] =>
    [...entries]
      .filter((entry) => (entry.type ? entry.type === type : type !== 'token' || entry.listener.wantsTokens))
      .map(({ listener }) => listener);
  const methods: Pick<RunEvents, 'on' | 'attach'> = {
    on: (type, listener) => add({ type, listener: listener as Listener }),
    attach: (listener) => add({ listener }),
  };
  const dispatch = (event: RunEvent): void => wants(event.type).forEach((listener) => tell(listener, event));
  return Object.defineProperty(Object.assign(dispatch, methods), 'wantsTokens', {
    get: () => wants('token').length > 0,
  });
}
