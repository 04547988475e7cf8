import type { HttpBindings } from '@hono/node-server';
import { Hono, type Context, type MiddlewareHandler } from 'hono';
import { cors } from 'hono/cors';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { show } from '../../core/errors/validate.ts';
import { a2aRoutes } from '../a2a/routes.ts';
import type { Access } from '../access.ts';
import type { ServeContext } from '../context.ts';
import type { Metrics } from '../metrics.ts';
import { pageRoutes } from '../page/routes.ts';
import { auditRoutes } from './audit-routes.ts';
import { boundJson } from './bodies.ts';
import type { StreamSettings } from './event-stream.ts';
import { checkHost, checkOrigin, checkToken, refuseDotSegments } from './guards.ts';
import { openApiOf } from './openapi.ts';
import { refusal, shuttingDown } from '../runs/refusals.ts';
import { statusOf } from './status.ts';
import { partsOf, type Route } from './route.ts';
import { runRoutes, uploadRoute } from './run-routes.ts';
import { serverRoutes } from './server-routes.ts';

export interface AppSettings extends StreamSettings {
  access: Access;
  metrics: Metrics;
  maxUploadBytes: number;
  maxJsonBytes: number;
}

type Bound = { Bindings: HttpBindings };

const RETRY_AFTER_SECONDS = '1';
const DEFAULT_HEADERS = {
  'Cache-Control': 'no-store',
  'Content-Security-Policy': "default-src 'none'; frame-ancestors 'none'",
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
};

export function createApp(context: ServeContext, settings: AppSettings): Hono<Bound> {
  const { access, metrics, maxUploadBytes, maxJsonBytes } = settings;
  const { limits } = context.workspace.specs.spec;
  const routes: Route[] = [
    ...serverRoutes(context, metrics, () => openApiOf(routes, context.needsToken)),
    uploadRoute(context, { bytes: maxUploadBytes, flag: '--max-upload' }),
    ...runRoutes(context, settings),
    ...auditRoutes(context, settings.hidePaths),
  ];
  const jsonLimit = { bytes: maxJsonBytes, flag: '--max-json' };
  const app = new Hono<Bound>()
    .use(around(context, metrics, routes), checkHost(access), checkOrigin(access))
    .use(access.origins.length > 0 ? sharedWith(access.origins) : (_, next) => next())
    .use(unlessPublic(routes, checkToken(access)), boundJson(jsonLimit, limits.json_depth));
  for (const route of routes)
    app.on(route.method, patternOf(route), async (c) => route.handle(c, await partsOf(c, route, limits)));
  return app
    .use('/page/*', hidingPaths(settings))
    .route('/', pageRoutes(context))
    .route('/', a2aRoutes(context, settings))
    .notFound((c) => failure(c, noRoute(c, routes), settings))
    .onError((error, c) => failure(c, error, settings));
}

function patternOf({ url }: Route): string {
  return url.replace('{id}', ':id');
}

function routesAt(path: string, routes: readonly Route[]): Route[] {
  const url = path.replace(/^\/runs\/[^/]+/, '/runs/{id}');
  return routes.filter((route) => route.url === url);
}

function around(
  { closing }: ServeContext,
  metrics: Metrics,
  routes: readonly Route[],
): MiddlewareHandler<Bound> {
  return async (c, next) => {
    const since = performance.now();
    // On Node's response, so that they reach every reply and a route's own win.
    for (const [name, value] of Object.entries(DEFAULT_HEADERS)) c.env.outgoing.setHeader(name, value);
    if (closing.aborted) throw shuttingDown();
    refuseDotSegments(c.env.incoming.url ?? '');
    await next();
    const route = routesAt(c.req.path, routes).find(({ method }) => method === c.req.method.toLowerCase());
    metrics.observeRequest(route?.id ?? 'other', c.res.status, since);
  };
}

function sharedWith(origin: string[]): MiddlewareHandler {
  const exposeHeaders = ['Location', 'Retry-After', 'Idempotent-Replayed'];
  return cors({ origin, allowMethods: ['GET', 'POST'], exposeHeaders });
}

/** A browser cannot send a token when it opens the page, which holds no data until it has one. */
function unlessPublic(routes: readonly Route[], guard: MiddlewareHandler): MiddlewareHandler {
  const open = ['/', ...routes.filter(({ isPublic }) => isPublic).map(({ url }) => url)];
  return (c, next) =>
    /^(GET|HEAD)$/.test(c.req.method) && open.includes(c.req.path) ? next() : guard(c, next);
}

function hidingPaths({ hidePaths }: AppSettings): MiddlewareHandler {
  return async (c, next) => {
    await next();
    if (c.res.headers.get('content-type')?.startsWith('application/json'))
      c.res = Response.json(hidePaths(await c.res.json()), { status: c.res.status });
  };
}

function noRoute(c: Context, routes: readonly Route[]): FabricError {
  const { path, method } = c.req;
  const allowed = routesAt(path, routes).map((route) => route.method.toUpperCase());
  if (allowed.length === 0)
    return refusal('not_found', `There is nothing at ${show(path)}.`, '/openapi.json lists the routes.');
  c.header('Allow', allowed.join(', '));
  return refusal('method_not_allowed', `${show(path)} takes ${allowed.join(' or ')}, not ${method}.`);
}

function failure(c: Context, error: unknown, { hidePaths, onError }: AppSettings): Response {
  const msg = 'The server failed. Its log says why.';
  const report = (
    FabricError.is(error) ? error : FabricError.of('execution', { type: 'internal_error', msg })
  ).toJSON();
  const status = statusOf(report);
  if (status === 500 && !c.req.raw.signal.aborted) onError(error);
  if (status === 429 || status === 503) c.header('Retry-After', RETRY_AFTER_SECONDS);
  return c.json(hidePaths({ error: report }).error, status);
}
