import type { RunEvent } from '../../../core/contracts/events.ts';
import { runPath, send } from './api.ts';

export interface Numbered {
  seq: number;
  event: RunEvent;
}

/** A run's events after `seq`. It uses `fetch`, since an `EventSource` cannot send a token. */
export async function* eventsOf(id: string, seq: number, signal: AbortSignal): AsyncGenerator<Numbered> {
  const headers: Record<string, string> = seq > 0 ? { 'Last-Event-ID': String(seq) } : {};
  const { body } = await send(`${runPath(id)}/events`, { headers, signal });
  if (!body) return;
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const messages = (rest + read.value).split('\n\n');
    rest = messages.pop()!;
    yield* messages.flatMap(parseMessage);
  }
}

/** Only a run's events have ids. The rest keep the connection open. */
function parseMessage(message: string): Numbered[] {
  const valuesOf = (field: string): string[] =>
    message.split('\n').flatMap((line) => (line.startsWith(`${field}:`) ? line.slice(field.length + 1) : []));
  const [id] = valuesOf('id');
  const data = valuesOf('data').join('\n');
  return id && data.trim() ? [{ seq: Number(id), event: JSON.parse(data) as RunEvent }] : [];
}
