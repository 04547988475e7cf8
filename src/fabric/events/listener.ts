import type { RunEvent } from '../../core/contracts/events.ts';

/** What `onEvent` takes. Replies are streamed only while `wantsTokens` is true. */
export type Listener = ((event: RunEvent) => unknown) & { readonly wantsTokens?: boolean };

/** The listener gets a copy, and nothing that it throws or rejects with goes any further. */
export function tell<Event extends RunEvent>(listener: (event: Event) => unknown, event: Event): void {
  try {
    Promise.resolve(listener(structuredClone(event))).catch(() => {});
  } catch {
    // A listener's fault is not the run's.
  }
}
