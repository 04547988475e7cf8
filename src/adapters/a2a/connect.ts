import { A2A_PROTOCOL_VERSION, A2A_VERSION_HEADER, AGENT_CARD_PATH, AgentCard } from '@a2a-js/sdk';
import {
  ClientFactory,
  JsonRpcTransportFactory,
  RestTransportFactory,
  type Client,
} from '@a2a-js/sdk/client';
import type { RemoteAgent } from '../../core/contracts/agent.ts';
import { FabricError, messageOf } from '../../core/errors/fabric-error.ts';
import { quoteLongNumbers } from '../../core/values/json-or-text.ts';
import { isObject } from '../../core/values/json.ts';

const MAX_REPLY_BYTES = 16 * 1024 * 1024;
const BINDINGS = ['JSONRPC', 'HTTP+JSON'];

export function remoteFault({ name }: RemoteAgent, type: string, what: string, hint?: string): FabricError {
  return FabricError.of('dependency', { type, msg: `The remote agent "${name}" ${what}`, hint });
}

/** Reads the agent's card, and gives a client for the first interface there that we speak. */
export async function connect(
  agent: RemoteAgent,
  token: string | undefined,
  signal: AbortSignal,
): Promise<Client> {
  const fetchImpl = guardedFetch(agent, token);
  const url = new URL(agent.card);
  if (url.pathname === '/') url.pathname = AGENT_CARD_PATH;
  const response = await fetchImpl(url, { signal, headers: { [A2A_VERSION_HEADER]: A2A_PROTOCOL_VERSION } });
  const written: unknown = await response.json().catch(() => undefined);
  if (!response.ok || !isObject(written)) {
    const found = response.ok ? 'no JSON object' : `HTTP ${response.status}`;
    throw remoteFault(
      agent,
      'bad_card',
      `has no card at ${url.href}, which gives ${found}.`,
      'Check "card".',
    );
  }
  const card = AgentCard.fromJSON(written);
  const supportedInterfaces = card.supportedInterfaces.filter(
    ({ url: at, protocolBinding, protocolVersion }) =>
      BINDINGS.includes(protocolBinding) && /^1(\.|$)/.test(protocolVersion) && isWebAddress(at),
  );
  if (supportedInterfaces.length === 0)
    throw remoteFault(agent, 'bad_card', `offers no A2A 1.0 interface over ${BINDINGS.join(' or ')}.`);
  const transports = [new JsonRpcTransportFactory({ fetchImpl }), new RestTransportFactory({ fetchImpl })];
  return new ClientFactory({ transports }).createFromAgentCard({
    ...card,
    supportedInterfaces,
    securitySchemes: {},
  });
}

function isWebAddress(url: string): boolean {
  return URL.canParse(url) && /^https?:/i.test(url);
}

/** The token goes only to the origin that the fabric's author named, whatever a card or a redirect says. */
function guardedFetch(agent: RemoteAgent, token: string | undefined): typeof fetch {
  const trusted = new URL(agent.card).origin;
  return async (input, init) => {
    const { origin } = new URL(input instanceof Request ? input.url : input);
    const headers = new Headers(init?.headers);
    if (token && origin === trusted) headers.set('authorization', `Bearer ${token}`);
    const response = await fetch(input, { ...init, headers, redirect: 'manual' }).catch((error: unknown) => {
      const why = messageOf((error as Error).cause ?? error) || messageOf(error);
      throw remoteFault(agent, 'connection_error', `cannot be reached at ${origin}: ${why}.`);
    });
    const fault = faultIn(agent, response, origin === trusted ? undefined : origin);
    if (!fault) return withExactNumbers(bounded(agent, response));
    await response.body?.cancel();
    throw fault;
  };
}

function faultIn(
  agent: RemoteAgent,
  { status, headers }: Response,
  elsewhere?: string,
): FabricError | undefined {
  if (status >= 300 && status < 400) {
    const what = `redirects to ${headers.get('location') ?? 'another address'}, which is not followed.`;
    return remoteFault(agent, 'redirected', what, 'Give the final address in "card".');
  }
  if (status !== 401 && status !== 403) return undefined;
  const advice = agent.token_env
    ? `Check the token in ${agent.token_env}.`
    : 'Name the variable that holds its token in "token_env".';
  const hint = elsewhere
    ? `Its card points to another origin, ${elsewhere}, which gets no token. If you trust it, use its own card.`
    : advice;
  return remoteFault(agent, 'unauthorized', `refused the request with HTTP ${status}.`, hint);
}

function bounded(agent: RemoteAgent, response: Response): Response {
  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream): void {
      bytes += chunk.length;
      if (bytes > MAX_REPLY_BYTES)
        throw remoteFault(agent, 'limit_exceeded', `sent a reply of over ${MAX_REPLY_BYTES} bytes.`);
      stream.enqueue(chunk);
    },
  });
  return response.body ? new Response(response.body.pipeThrough(counter), response) : response;
}

/** The SDK parses the reply itself, and would round a long id in a data part. */
async function withExactNumbers(response: Response): Promise<Response> {
  return response.body ? new Response(quoteLongNumbers(await response.text()), response) : response;
}
