import type { RunEvent } from '../../core/contracts/events.ts';
import type { Listener } from './listener.ts';

export interface RunStream<Result> extends AsyncIterable<RunEvent> {
  readonly result: Promise<Result>;
}

/**
 * Starts a run and gives its events, each once. The loop ends when the run does, and throws if `start`
 * rejects. Leaving the loop early stops the events, and not the run.
 */
export function streamRun<Result>(
  start: (onEvent: Listener) => Promise<Result>,
  { tokens = true }: { tokens?: boolean } = {},
): RunStream<Result> {
  let waiting: RunEvent[] = [];
  let isOpen = true;
  let wake = (): void => {};
  const close = (): void => {
    isOpen = onEvent.wantsTokens = false;
    wake();
  };
  const onEvent = (event: RunEvent): void => {
    if (isOpen && (tokens || event.type !== 'token')) waiting.push(event);
    wake();
  };
  onEvent.wantsTokens = tokens;
  const result = Promise.resolve(onEvent).then(start);
  result.then(close, close);

  async function* events(): AsyncGenerator<RunEvent> {
    try {
      while (isOpen || waiting.length > 0) {
        if (waiting.length === 0) await new Promise<void>((done) => (wake = done));
        const ready = waiting;
        waiting = [];
        yield* ready;
      }
      await result;
    } finally {
      close();
    }
  }
  const iterator = events();
  return { result, [Symbol.asyncIterator]: () => iterator };
}
