import type { Context } from 'hono';
import { streamSSE, type SSEStreamingApi } from 'hono/streaming';
import type { ServeContext } from '../context.ts';
import type { HidePaths } from './hide-paths.ts';

export interface StreamSettings {
  hidePaths: HidePaths;
  keepAliveMs: number;
  onError(error: unknown): void;
}

export async function eventStream(
  c: Context,
  { service, closing }: ServeContext,
  { hidePaths, keepAliveMs, onError }: StreamSettings,
  { id, after }: { id: string; after: number },
): Promise<Response> {
  if (after > 0 && (await isSpent({ service }, id, after))) return c.body(null, 204);
  const leaving = new AbortController();
  const events = service.events(id, after, leaving.signal);
  return liveStream(c, keepAliveMs, async (stream) => {
    const leave = (): void => leaving.abort();
    stream.onAbort(leave);
    closing.addEventListener('abort', leave);
    try {
      for await (const { seq, event } of events)
        await stream.writeSSE({ id: String(seq), event: event.type, data: JSON.stringify(hidePaths(event)) });
    } catch (error) {
      if (!leaving.signal.aborted) onError(error);
    } finally {
      closing.removeEventListener('abort', leave);
    }
  });
}

/** Server-sent events, with the comments that keep a proxy from closing a quiet stream. */
export function liveStream(
  c: Context,
  keepAliveMs: number,
  send: (stream: SSEStreamingApi) => Promise<void>,
): Response {
  c.header('X-Accel-Buffering', 'no');
  return streamSSE(c, (stream) => {
    const keepAlive = (): void => void stream.write(': keep-alive\n\n');
    const timer = setInterval(keepAlive, keepAliveMs);
    // A queued run has no event yet, and a proxy may hold back headers that come alone.
    keepAlive();
    return send(stream).finally(() => clearInterval(timer));
  });
}

/** An EventSource connects again whenever a stream ends, until it is answered with 204. */
async function isSpent(
  { service }: Pick<ServeContext, 'service'>,
  id: string,
  after: number,
): Promise<boolean> {
  const { status } = await service.get(id);
  if (['queued', 'running', 'paused'].includes(status)) return false;
  const rest = service.events(id, after)[Symbol.asyncIterator]();
  const { done = false } = await rest.next();
  await rest.return?.();
  return done;
}
