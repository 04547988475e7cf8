import { A2A_VERSION_HEADER } from '@a2a-js/sdk';
import { A2A_ERROR_CODE, toJsonRpcError } from '@a2a-js/sdk/errors';
import { JsonRpcTransportHandler, ServerCallContext, validateVersion } from '@a2a-js/sdk/server';
import type { Context } from 'hono';
import { streamSSE } from 'hono/streaming';
import { describeError, FabricError } from '../../core/errors/fabric-error.ts';
import { valueAt, type Json, type JsonObject } from '../../core/values/json.ts';
import type { ServeContext } from '../context.ts';
import { jsonBody } from '../http/bodies.ts';
import { pathHider } from '../http/hide-paths.ts';
import type { RunView } from '../runs/service.ts';
import type { Endpoint } from './endpoints.ts';
import { handlerFor } from './handler.ts';

/** What the protocol takes a request with no version to be. */
const UNSTATED_VERSION = '0.3';

/** Answers one JSON-RPC request, with JSON or with a stream of events. */
export async function answerRpc(
  c: Context,
  context: ServeContext,
  endpoint: Endpoint,
  origin: string,
): Promise<Response> {
  const { workspace, service, closing } = context;
  const hide = pathHider(workspace);
  const left = new AbortController();
  const leave = (): void => left.abort();
  // `AbortSignal.any` would leave a reference on the server's own signal for each request.
  for (const signal of [closing, c.req.raw.signal])
    signal.addEventListener('abort', leave, { signal: left.signal });
  const read = async (id: string): Promise<RunView> => hide(await service.get(id));
  const handler = handlerFor({ context, endpoint, origin, signal: left.signal, read });
  let id: Json = null;
  const failure = (error: unknown): object => hide({ jsonrpc: '2.0', id, error: rpcErrorOf(error) });
  let isStreaming = false;
  try {
    const body = (await jsonBody(c.req.raw, workspace.specs.spec.limits)) as Json;
    id = valueAt(body, ['id']) ?? null;
    const requestedVersion =
      c.req.header(A2A_VERSION_HEADER) ?? c.req.query(A2A_VERSION_HEADER) ?? UNSTATED_VERSION;
    validateVersion(requestedVersion, await handler.getAgentCard(), 'JSONRPC');
    const transport = new JsonRpcTransportHandler(handler);
    const replies = await transport.handle(body as JsonObject, new ServerCallContext({ requestedVersion }));
    if (!(Symbol.asyncIterator in replies)) return c.json(replies.error ? hide(replies) : replies);
    // A refusal comes before the first event, and so can still be a plain reply.
    const first = await replies.next();
    isStreaming = true;
    return streamSSE(c, async (stream) => {
      const send = (reply: unknown): Promise<void> => stream.writeSSE({ data: JSON.stringify(reply) });
      stream.onAbort(leave);
      try {
        await send(first.value);
        for await (const reply of replies) await send(reply);
      } catch (error) {
        await send(failure(error));
      } finally {
        leave();
      }
    });
  } catch (error) {
    return c.json(failure(error));
  } finally {
    if (!isStreaming) leave();
  }
}

function rpcErrorOf(error: unknown): object {
  if (!FabricError.is(error)) return toJsonRpcError(error);
  const isUnread = error.details[0]?.type === 'json_decode';
  const code = isUnread ? A2A_ERROR_CODE.PARSE_ERROR : A2A_ERROR_CODE.INTERNAL_ERROR;
  return { code, message: describeError(error.toJSON()) };
}
