import { BlockList, isIP } from 'node:net';
import { refusal } from './runs/refusals.ts';

export interface AccessOptions {
  /** By default 127.0.0.1. Any but a loopback address needs a token. */
  host?: string | undefined;
  /** The bearer token that requests must carry. By default `HEDDLE_TOKEN`. */
  token?: string | undefined;
  /** Further names that a request's Host may have, such as a proxy's. */
  allowHosts?: readonly string[] | undefined;
  /** Further origins whose pages may call the API. */
  allowOrigins?: readonly string[] | undefined;
}

/** Who may reach a server. */
export interface Access {
  host: string;
  token: string | undefined;
  hosts: string[];
  origins: string[];
}

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

export function isLoopback(host: string): boolean {
  const family = isIP(host);
  return family === 0 ? host === 'localhost' : LOOPBACK.check(host, family === 6 ? 'ipv6' : 'ipv4');
}

/** Without the brackets that a URL puts around an IPv6 address. */
export function bare(host: string): string {
  return host.toLowerCase().replace(/^\[(.*)\]$/, '$1');
}

export function accessOf(options: AccessOptions, env: Readonly<Record<string, string | undefined>>): Access {
  const { allowHosts = [], allowOrigins = [], token = env.HEDDLE_TOKEN || undefined } = options;
  const host = bare(options.host ?? '127.0.0.1');
  if (token !== undefined && !/^[!-~]+$/.test(token))
    throw refusal('value_error', 'The token must be printable ASCII, with no space or line break.');
  if (token === undefined && !isLoopback(host)) {
    const msg = `${JSON.stringify(host)} is not a loopback address, so serving on it needs a token.`;
    throw refusal(
      'token_required',
      msg,
      'Set HEDDLE_TOKEN, for example to the output of "openssl rand -hex 32".',
    );
  }
  return { host, token, hosts: allowHosts.map(hostName), origins: allowOrigins.map(originOf) };
}

function hostName(given: string): string {
  if (/^[\w.:[\]-]+$/.test(given) && URL.canParse(`http://${given}`))
    return bare(new URL(`http://${given}`).hostname);
  throw refusal(
    'value_error',
    `${JSON.stringify(given)} is not a host's name.`,
    'Write it as heddle.example.com.',
  );
}

function originOf(given: string): string {
  if (/^https?:\/\/[\w.:[\]-]+\/?$/i.test(given) && URL.canParse(given)) return new URL(given).origin;
  throw refusal(
    'value_error',
    `${JSON.stringify(given)} is not an origin.`,
    'Write it as https://heddle.example.com.',
  );
}
