import { A2A_VERSION_HEADER } from '@a2a-js/sdk';
import { A2A_ERROR_CODE, toJsonRpcError } from '@a2a-js/sdk/errors';
import { JsonRpcTransportHandler, ServerCallContext, validateVersion } from '@a2a-js/sdk/server';
import type { Context } from 'hono';
import { describeError, FabricError } from '../../core/errors/fabric-error.ts';
import { valueAt, type Json, type JsonObject } from '../../core/values/json.ts';
import { jsonOrNothing } from '../../core/values/json-or-text.ts';
import { jsonBody } from '../http/bodies.ts';
import { liveStream, type StreamSettings } from '../http/event-stream.ts';
import type { RunView } from '../runs/service.ts';
import { handlerFor, type Call } from './handler.ts';

/** What the protocol takes a request with no version to be. */
const UNSTATED_VERSION = '0.3';
const CODES = new Map<string, number>([
  ['json_decode', A2A_ERROR_CODE.PARSE_ERROR],
  ['inexact_number', A2A_ERROR_CODE.INVALID_PARAMS],
]);

/** Answers one JSON-RPC request, with JSON or with a stream of events. */
export async function answerRpc(
  c: Context,
  { context, endpoint, origin }: Pick<Call, 'context' | 'endpoint' | 'origin'>,
  { hidePaths: hide, keepAliveMs }: StreamSettings,
): Promise<Response> {
  const { workspace, service, closing } = context;
  const bytes = await c.req.raw.arrayBuffer();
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
    const body = (await jsonBody(bytes, workspace.specs.spec.limits)) as Json;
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
    return liveStream(c, keepAliveMs, async (stream) => {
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
    // A body that was refused may still say which request it was.
    id ??= valueAt(jsonOrNothing(Buffer.from(bytes).toString()) ?? null, ['id']) ?? null;
    return c.json(failure(error));
  } finally {
    if (!isStreaming) leave();
  }
}

function rpcErrorOf(error: unknown): object {
  if (!FabricError.is(error)) return toJsonRpcError(error);
  const code = CODES.get(error.details[0]?.type ?? '') ?? A2A_ERROR_CODE.INTERNAL_ERROR;
  return { code, message: describeError(error.toJSON()) };
}
