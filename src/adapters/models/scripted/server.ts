import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { EmbedRequest, ModelRequest } from '../../../core/contracts/model.ts';
import { messageOf } from '../../../core/errors/fabric-error.ts';
import { requestOf, type ChatBody } from '../chat-body.ts';
import { embeddingsResponse, type ScriptOptions } from './embeddings.ts';
import { responseOf, type ScriptedResponse } from './response.ts';
import { play, type ReplyDetails, type Script } from './script.ts';

export interface ScriptedServer {
  /** The base URL, ending in `/v1`. */
  readonly url: string;
  readonly calls: { body: ChatBody; headers: IncomingHttpHeaders }[];
  readonly embedCalls: { body: EmbedRequest; headers: IncomingHttpHeaders }[];
  readonly unusedReplies: unknown[];
  /** Why each call that the script could not answer failed. */
  readonly unexpectedCalls: string[];
  /** Stops the server, and rejects if any call was unexpected. */
  close(): Promise<void>;
}

/** Plays a script as an OpenAI-compatible server on a free loopback port. */
export async function scriptedServer(script: Script, options: ScriptOptions = {}): Promise<ScriptedServer> {
  const playback = play(script);
  const calls: ScriptedServer['calls'] = [];
  const embedCalls: ScriptedServer['embedCalls'] = [];
  const unexpectedCalls: string[] = [];

  async function embed(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const body = (await json(incoming)) as EmbedRequest;
    embedCalls.push({ body, headers: incoming.headers });
    write(outgoing, embeddingsResponse({ ...body, input: [body.input].flat() }, options), undefined);
  }

  async function answer(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const route = `${incoming.method} ${incoming.url?.split('?')[0]}`;
    if (route === 'POST /v1/embeddings') return embed(incoming, outgoing);
    if (route !== 'POST /v1/chat/completions') return refuse(outgoing, 404, `There is no route ${route}.`);
    const body = (await json(incoming)) as ChatBody;
    calls.push({ body, headers: incoming.headers });
    const request = requestOf(body);
    await send(outgoing, await playback.next(request), request, body);
  }

  const server = createServer((incoming, outgoing) => {
    answer(incoming, outgoing).catch((error: unknown) => {
      if (!incoming.complete) return;
      unexpectedCalls.push(messageOf(error));
      // Only the first line: the rest quotes the prompt, which a client could misread as a diagnosis.
      refuse(outgoing, 418, `The script has no reply for this call: ${messageOf(error).split('\n')[0]}`);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    calls,
    embedCalls,
    unusedReplies: playback.unusedReplies,
    unexpectedCalls,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
      if (unexpectedCalls.length > 0) throw new Error(unexpectedCalls.join('\n\n'));
    },
  };
}

async function send(
  outgoing: ServerResponse,
  details: ReplyDetails,
  request: ModelRequest,
  body: ChatBody,
): Promise<void> {
  // An unreferenced timer, so that a delay whose client has left keeps no process alive.
  if (details.delay_ms) await sleep(details.delay_ms, undefined, { ref: false });
  const asked = { stream: body.stream === true, includeUsage: body.stream_options?.include_usage === true };
  write(outgoing, responseOf(details, request, asked), details.unfinished);
}

function write(
  outgoing: ServerResponse,
  response: ScriptedResponse,
  unfinished: ReplyDetails['unfinished'],
): void {
  outgoing.writeHead(response.status, response.headers);
  for (const part of response.parts) outgoing.write(part);
  if (unfinished === 'reset') outgoing.write('\n', () => outgoing.destroy());
  else if (!unfinished) outgoing.end();
}

function refuse(outgoing: ServerResponse, status: number, message: string): void {
  outgoing.writeHead(status, { 'content-type': 'application/json' });
  outgoing.end(
    JSON.stringify({ error: { message, type: 'invalid_request_error', param: null, code: null } }),
  );
}
