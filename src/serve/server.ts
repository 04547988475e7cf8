import { createServer } from 'node:http';
import { getRequestListener, RequestError } from '@hono/node-server';
import { FabricError } from '../core/errors/fabric-error.ts';
import { checkOptions } from '../fabric/check-options.ts';
import { accessOf } from './access.ts';
import type { ServeContext } from './context.ts';
import { createApp } from './http/app.ts';
import { pathHider } from './http/hide-paths.ts';
import { listen, stopListening } from './http/listen.ts';
import { refusal } from './runs/refusals.ts';
import { Metrics } from './metrics.ts';
import { openContext } from './open-context.ts';
import { DEFAULTS, SERVE_OPTIONS, type ServeOptions } from './options.ts';

/** Longer than a proxy's usual minute, so that the server never closes a connection that is about to be used. */
const IDLE_CONNECTION_MS = 65_000;

export interface Server {
  /** Such as `http://127.0.0.1:8080`, with the port that was really taken. */
  url: string;
  /** Stops listening, and stops runs where they are. The next server on this home goes on with them. */
  close(): Promise<void>;
}

/** Serves a fabric over HTTP: its API, its page and its A2A agents. */
export async function serve(options: ServeOptions = {}): Promise<Server> {
  checkOptions('serve', SERVE_OPTIONS, options);
  const { port = DEFAULTS.port, keepAliveMs = DEFAULTS.keepAliveMs, onError = logFault } = options;
  const { maxUploadBytes = DEFAULTS.maxUploadBytes, maxJsonBytes = DEFAULTS.maxJsonBytes } = options;
  const access = accessOf(options, options.env ?? process.env);
  const stopping = new AbortController();
  const metrics = new Metrics();
  const server = createServer({ keepAliveTimeout: IDLE_CONNECTION_MS });
  // The port comes first, so that a server which cannot listen takes up no unfinished run.
  const url = await listen(server, access.host, port);
  let context: ServeContext | undefined;
  const shutDown = async (): Promise<void> => {
    stopping.abort();
    await Promise.all([stopListening(server), context && stopWorking(context)]);
  };
  const opening = (async (): Promise<ReturnType<typeof createApp>> => {
    const needsToken = access.token !== undefined;
    const closing = stopping.signal;
    context = await openContext(options, {
      needsToken,
      closing,
      metrics,
      maxUploadBytes,
      onError,
    });
    const hidePaths = pathHider(context.workspace);
    return createApp(context, {
      access,
      metrics,
      maxUploadBytes,
      maxJsonBytes,
      keepAliveMs,
      hidePaths,
      onError,
    });
  })();
  const listener = getRequestListener(async (request, bindings) => (await opening).fetch(request, bindings), {
    // A host's own Request and Response are not ours to replace.
    overrideGlobalObjects: false,
    errorHandler: unreadable,
  });
  server.on('request', (incoming, outgoing) => void listener(incoming, outgoing)).on('error', onError);
  await opening.catch(async (error: unknown) => {
    await shutDown();
    throw error;
  });
  let closed: Promise<void> | undefined;
  return { url, close: () => (closed ??= shutDown()) };
}

/** For a request that reaches no route: its target is malformed, or the server failed to start. */
function unreadable(error: unknown): Response {
  if (error instanceof RequestError)
    return Response.json(refusal('bad_path', `${error.message}.`), { status: 400 });
  const failure = FabricError.of('execution', {
    type: 'internal_error',
    msg: 'The server could not answer.',
  });
  return Response.json(failure, { status: 500 });
}

function logFault(error: unknown): void {
  console.error(error);
}

async function stopWorking({ service, pool }: ServeContext): Promise<void> {
  try {
    await service.close();
  } finally {
    await pool.close();
  }
}
