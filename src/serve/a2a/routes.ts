import { Hono, type Context } from 'hono';
import { suggest } from '../../core/errors/suggest.ts';
import type { ServeContext } from '../context.ts';
import type { StreamSettings } from '../http/event-stream.ts';
import { refusal } from '../runs/refusals.ts';
import { endpointsOf, type Endpoint } from './endpoints.ts';

const CARD_PATH = '/.well-known/agent-card.json';

/** Each agent has its own JSON-RPC endpoint, with its card below it. */
export function a2aRoutes(context: ServeContext, settings: StreamSettings): Hono {
  const endpoints = new Map(endpointsOf(context).map((endpoint) => [endpoint.path, endpoint]));
  const root = [...endpoints.values()].find(({ isRoot }) => isRoot);
  const at = (path: string): Endpoint => {
    const endpoint = path === '' ? root : endpoints.get(path);
    if (endpoint) return endpoint;
    throw refusal('not_found', `There is no agent at ${path || '/'}.`, suggest(path, [...endpoints.keys()]));
  };
  return new Hono()
    .get(CARD_PATH, (c) => c.json(at('').cardAt(originOf(c))))
    .get('/a2a', (c) => c.json({ agents: [...endpoints.values()].map((one) => one.cardAt(originOf(c))) }))
    .get('/a2a/*', (c) => c.json(at(pathOf(c).replace(CARD_PATH, '')).cardAt(originOf(c))))
    .post('/a2a/*', async (c) => {
      const endpoint = at(pathOf(c));
      const { answerRpc } = await import('./rpc.ts');
      return answerRpc(c, { context, endpoint, origin: originOf(c) }, settings);
    });
}

function pathOf(c: Context): string {
  return new URL(c.req.url).pathname;
}

/** As the caller reached us: the Host has passed the guards, and a proxy may have ended TLS. */
function originOf(c: Context): string {
  const { protocol, host } = new URL(c.req.url);
  return `${c.req.header('x-forwarded-proto') === 'https' ? 'https:' : protocol}//${host}`;
}
