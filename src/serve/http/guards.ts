import { createHash, timingSafeEqual } from 'node:crypto';
import { isIP } from 'node:net';
import type { MiddlewareHandler } from 'hono';
import { show } from '../../core/errors/validate.ts';
import { bare, isLoopback, type Access } from '../access.ts';
import { refusal } from '../runs/refusals.ts';

const HOST = /^(\[[\da-f:.]+\]|[\w.-]+)(?::\d{1,5})?$/;

/** A page that has pointed its own name at this machine still sends that name. */
export function checkHost({ host: bound, hosts }: Access): MiddlewareHandler {
  const isKnown = (name: string): boolean =>
    isLoopback(name) || hosts.includes(name) || (!isLoopback(bound) && (name === bound || isIP(name) !== 0));
  return (c, next) => {
    const given = c.req.header('host') ?? '';
    const name = HOST.exec(given.toLowerCase())?.[1];
    if (name && isKnown(bare(name))) return next();
    const msg = `This server does not answer to the Host ${show(given)}.`;
    throw refusal('host_not_allowed', msg, 'Its operator can add a name with --allow-host.');
  };
}

/** Browsers name the page that makes a request. Other clients send neither header. */
export function checkOrigin({ origins }: Access): MiddlewareHandler {
  return (c, next) => {
    const origin = c.req.header('origin');
    const host = c.req.header('host')?.toLowerCase();
    const isFollowedLink = c.req.method === 'GET' && c.req.header('sec-fetch-dest') === 'document';
    const isAllowed =
      origin === undefined
        ? isFollowedLink || !c.req.header('sec-fetch-site')?.endsWith('-site')
        : [`http://${host}`, `https://${host}`, ...origins].includes(origin);
    if (isAllowed) return next();
    const msg = `This server takes no requests from ${origin === undefined ? 'another site' : `the Origin ${show(origin)}`}.`;
    throw refusal('origin_not_allowed', msg, 'Its operator can add one with --allow-origin.');
  };
}

export function checkToken({ token }: Access): MiddlewareHandler {
  if (token === undefined) return (_, next) => next();
  const wanted = digest(token);
  return (c, next) => {
    const given = /^bearer +(\S+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
    if (given !== undefined && timingSafeEqual(digest(given), wanted)) return next();
    c.header('WWW-Authenticate', given === undefined ? 'Bearer' : 'Bearer error="invalid_token"');
    const msg = given === undefined ? 'This server needs a token.' : 'The token is wrong.';
    throw refusal('unauthorized', msg, 'Send the header "Authorization: Bearer TOKEN".');
  };
}

/** Digests have one length, so the comparison does not tell the token's. */
function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}

/** By the time that a route is chosen, `/runs/../health` has become `/health`. `target` is as it was sent. */
export function refuseDotSegments(target: string): void {
  const [path = ''] = target.split('?');
  if (!/(^|[/\\]|%2f|%5c)(\.|%2e){1,2}($|[/\\]|%2f|%5c)/i.test(path)) return;
  throw refusal('bad_path', 'A path or an id may not hold "." or ".." as a part.');
}
