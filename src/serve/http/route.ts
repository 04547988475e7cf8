import type { Context } from 'hono';
import type { z } from 'zod';
import type { Limits } from '../../core/contracts/settings.ts';
import { errorFrom, under, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import { validate } from '../../core/errors/validate.ts';
import { jsonBody } from './bodies.ts';
import type { RESPONSES } from './responses.ts';

interface Parts<Path = unknown, Query = unknown, Header = unknown, Body = unknown> {
  path: Path;
  query: Query;
  header: Header;
  body: Body;
}

/** A description, with the name of its JSON schema or else its media type. */
export type Reply = [description: string, content?: keyof typeof RESPONSES | `${string}/${string}`];

/** One operation. The same schemas check its requests and describe it in the OpenAPI document. */
export interface Route<Given extends Parts = Parts> {
  id: string;
  method: 'get' | 'post';
  /** As OpenAPI writes it: `/runs/{id}`. */
  url: string;
  summary: string;
  takes?: { [Part in keyof Parts]?: z.ZodType<Given[Part]> };
  takesFile?: true;
  /** Needs no token. */
  isPublic?: true;
  replies: Record<number, Reply>;
  handle(c: Context, given: Given): Response | Promise<Response>;
}

export function route<Path, Query, Header, Body>(
  described: Omit<Route, 'takes' | 'handle'> & {
    takes?: {
      path?: z.ZodType<Path>;
      query?: z.ZodType<Query>;
      header?: z.ZodType<Header>;
      body?: z.ZodType<Body>;
    };
    handle(c: Context, given: Parts<Path, Query, Header, Body>): Response | Promise<Response>;
  },
): Route {
  return described;
}

/** A body's problems are located from its top, and the others under `path`, `query` or `header`. */
export async function partsOf(c: Context, { takes = {} }: Route, limits: Limits): Promise<Parts> {
  const given: Parts = {
    path: c.req.param(),
    query: c.req.query(),
    header: c.req.header(),
    body: takes.body && (await jsonBody(await c.req.raw.arrayBuffer(), limits)),
  };
  const problems: ErrorDetail[] = [];
  for (const part of ['path', 'query', 'header', 'body'] as const) {
    const schema = takes[part];
    if (schema)
      problems.push(...under(part === 'body' ? [] : [part], validate(schema, given[part]).problems));
  }
  if (problems.length > 0) throw errorFrom('usage', problems, 'The request is not valid.');
  // No schema changes a value, and zod's copy would lack any key named "__proto__".
  return given;
}
