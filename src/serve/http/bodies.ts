import { buffer } from 'node:stream/consumers';
import type { MiddlewareHandler } from 'hono';
import { readJson } from '../../adapters/code/core-pack/json-reader.ts';
import type { Limits } from '../../core/contracts/settings.ts';
import { errorFrom, FabricError } from '../../core/errors/fabric-error.ts';
import { longNumbersIn } from '../exact-numbers.ts';
import { refusal } from '../runs/refusals.ts';

export interface BodyLimit {
  bytes: number;
  /** The flag that raises it. */
  flag: string;
  /** Of its refusal. By default `body_too_large`. */
  type?: string;
}

/** A request's bytes. A declared length is refused at once, and any other when it passes the limit. */
export function limitedBody(
  request: Request,
  { bytes, flag, type = 'body_too_large' }: BodyLimit,
): AsyncIterable<Uint8Array> {
  const check = (size: number): void => {
    if (size <= bytes) return;
    const msg = `The body is larger than the limit of ${bytes} bytes.`;
    throw refusal(type, msg, `The server's operator can raise it with ${flag}.`);
  };
  check(Number(request.headers.get('content-length')));
  return (async function* (): AsyncIterable<Uint8Array> {
    let size = 0;
    // Cancelling would close the connection before the refusal is sent.
    for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
      check((size += (chunk as Uint8Array).length));
      yield chunk;
    }
  })();
}

/** Holds every body but an upload's to JSON's limits, before any route parses it. */
export function boundJson(limit: BodyLimit, maxDepth: number): MiddlewareHandler {
  return async (c, next) => {
    const { raw, method, path } = c.req;
    if (method === 'GET' || method === 'HEAD' || path === '/inputs') return next();
    const body = await buffer(limitedBody(raw, limit));
    if (
      body.length > 0 &&
      !/^application\/([\w.-]+\+)?json\s*(;|$)/i.test(c.req.header('content-type') ?? '')
    )
      throw refusal(
        'unsupported_media_type',
        'The body must be JSON.',
        'Send "Content-Type: application/json".',
      );
    if (isDeeper(body, maxDepth))
      throw refusal('too_deep', `The body is nested more than ${maxDepth} deep (limits.json_depth).`);
    c.req.raw = new Request(raw.url, { method, headers: raw.headers, body, signal: raw.signal });
    return next();
  };
}

function isDeeper(json: Buffer, maxDepth: number): boolean {
  const text = json.toString('latin1');
  let depth = 0;
  let isInString = false;
  for (let at = 0; at < text.length && depth <= maxDepth; at++) {
    const char = text[at];
    if (char === '"') isInString = !isInString;
    else if (isInString) at += char === '\\' ? 1 : 0;
    else if (char === '{' || char === '[') depth++;
    else if (char === '}' || char === ']') depth--;
  }
  return depth > maxDepth;
}

/** What a file's reader would only warn of, such as a repeated key, is refused. */
export async function jsonBody(body: ArrayBuffer, limits: Limits): Promise<unknown> {
  const bytes = Buffer.from(body);
  if (bytes.length === 0) return {};
  const { value, warnings = [] } = await readJson({
    name: 'body',
    bytes,
    options: { encoding: 'utf-8' },
    limits,
  });
  const inexact = await longNumbersIn(bytes.toString());
  if (inexact.length > 0) throw errorFrom('usage', inexact, 'The body could be misread.');
  if (warnings.length === 0) return value;
  const problems = warnings.map((msg) => ({ loc: [], type: 'json_decode', msg }));
  throw new FabricError('usage', 'The body could be misread.', problems);
}
