import { createHash } from 'node:crypto';
import type OpenAI from 'openai';
import type { EmbedRequest, ModelCallOptions } from '../../core/contracts/model.ts';
import type { Address } from './address.ts';
import type { ChatBody } from './chat-body.ts';
import type { RawResponse } from './read-response.ts';
import { textReader } from './stream.ts';

const MAX_RESPONSE_BYTES = 64 * 1024 * 1024;
/** A longer timer would fire at once. */
const MAX_TIMER_MS = 2_147_483_647;

const TIMEOUT_CODES = new Set(['UND_ERR_HEADERS_TIMEOUT', 'UND_ERR_BODY_TIMEOUT']);
const RESET_CODES = new Set(['ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET']);

/** The request never reached a server. `reason` is the system's code, such as ECONNREFUSED. */
export interface Unreachable {
  reason: string;
}

type Body = ChatBody | EmbedRequest;

/** Makes one request. It rejects only when the caller's signal aborts. */
export async function post(
  address: Address,
  body: Body,
  timeoutSeconds: number,
  { signal, idempotencyKey, onText }: ModelCallOptions,
): Promise<RawResponse | Unreachable> {
  const client = await clientFor(address, idempotencyKey);
  signal.throwIfAborted();
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  const timer = setTimeout(stop, Math.min(timeoutSeconds * 1000, MAX_TIMER_MS));
  signal.addEventListener('abort', stop);
  const result = await exchange(client, body, controller.signal, onText && textReader(onText));
  clearTimeout(timer);
  signal.removeEventListener('abort', stop);
  signal.throwIfAborted();
  return result;
}

/** Carries a failed exchange through the client, whose own errors drop bodies and causes. */
class Failed extends Error {
  readonly outcome: RawResponse | Unreachable;

  constructor(outcome: RawResponse | Unreachable) {
    super('The request failed.');
    this.outcome = outcome;
  }
}

async function clientFor({ url, query, authorization }: Address, idempotencyKey: string): Promise<OpenAI> {
  const { default: Client } = await import('openai');
  const headers = {
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
    'idempotency-key': headerSafe(idempotencyKey),
    'user-agent': 'heddle',
    ...(authorization && { authorization }),
  };
  return new Client({
    baseURL: url,
    defaultQuery: query,
    maxRetries: 0,
    // The client's own timer ends at the headers; ours covers the body too.
    timeout: MAX_TIMER_MS,
    logLevel: 'off',
    // The client insists on a key, and adds headers from OPENAI_* variables. Only ours are sent.
    apiKey: 'unused',
    adminAPIKey: null,
    organization: null,
    project: null,
    fetch: (target, init) => fetchOrFail(target, { ...init, headers, redirect: 'manual' }),
  });
}

function headerSafe(text: string): string {
  return /^[!-~]{1,255}$/.test(text) ? text : createHash('sha256').update(text).digest('hex');
}

async function fetchOrFail(target: string | URL | Request, init: RequestInit): Promise<Response> {
  const response = await fetch(target, init).catch((error: unknown) => {
    throw new Failed(noResponse(error));
  });
  if (response.ok) return response;
  throw new Failed(await readBody(response));
}

async function exchange(
  client: OpenAI,
  body: Body,
  signal: AbortSignal,
  onPiece?: (piece: string) => void,
): Promise<RawResponse | Unreachable> {
  try {
    const sent =
      'messages' in body
        ? client.chat.completions.create(body as OpenAI.ChatCompletionCreateParams, { signal })
        : client.embeddings.create({ ...body, encoding_format: 'float' }, { signal });
    return await readBody(await sent.asResponse(), onPiece);
  } catch (error) {
    if (error instanceof Error && error.cause instanceof Failed) return error.cause.outcome;
    return signal.aborted ? cutShort('timeout') : noResponse(error);
  }
}

async function readBody(
  { status, headers, body }: Response,
  onPiece?: (piece: string) => void,
): Promise<RawResponse> {
  const decoder = new TextDecoder();
  let [text, tail, bytes] = ['', '', 0];
  try {
    for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
      bytes += chunk.length;
      if (bytes > MAX_RESPONSE_BYTES) return { status, headers, text: '', cut: 'size' };
      const piece = decoder.decode(chunk, { stream: true });
      text += piece;
      onPiece?.(piece);
      tail = (tail + piece).slice(-32);
      // A server may hold the connection open after its last event.
      if (/[\r\n]data: ?\[DONE\]\s*$/.test(tail)) break;
    }
    return { status, headers, text };
  } catch (error) {
    return { status, headers, text, cut: isTimeout(error) ? 'timeout' : 'reset' };
  }
}

function noResponse(error: unknown): RawResponse | Unreachable {
  if (isTimeout(error)) return cutShort('timeout');
  const reason = reasonOf(error);
  return RESET_CODES.has(reason) ? cutShort('reset') : { reason };
}

function cutShort(cut: RawResponse['cut']): RawResponse {
  return { status: 200, headers: new Headers(), text: '', cut };
}

function isTimeout(error: unknown): boolean {
  return (error instanceof Error && error.name === 'AbortError') || TIMEOUT_CODES.has(reasonOf(error));
}

function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if ('code' in error && typeof error.code === 'string') return error.code;
  return error.cause ? reasonOf(error.cause) : error.message;
}
