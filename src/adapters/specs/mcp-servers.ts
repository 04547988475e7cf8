import { z } from 'zod';
import { SERVER_NAME, SERVER_NAME_RULE } from '../../core/contracts/mcp.ts';
import { under, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import { isObject, own, type Json, type JsonObject } from '../../core/values/json.ts';
import { prose } from './fields.ts';

// These have their own messages, which do not repeat the value: it may be a secret put there by mistake.
const VARIABLE = 'Give the name of an environment variable, in capitals, and never its value.';
const variable = z.string(VARIABLE).regex(/^[A-Z_][A-Z0-9_]*$/, VARIABLE);
const url = z
  .url({ protocol: /^https?$/, error: 'The URL must look like http://localhost:8000/mcp.' })
  .refine((text) => !/^\w+:\/\/[^/?#]*@/.test(text), 'A URL may hold no login. Use token_env or header_env.');
const word = z.string('Put it in quotes.');

const serverSchema = z.strictObject({
  command: prose.optional(),
  args: z.array(word).optional(),
  env: z.record(z.string(), word).optional(),
  secrets: z.array(variable).optional(),
  url: url.optional(),
  token_env: variable.optional(),
  header_env: z.record(z.string(), variable).optional(),
  timeout_s: z.number().positive().max(86_400).optional(),
  max_result_bytes: z.int().min(1).optional(),
  open_to_components: z.array(prose).optional(),
});

export const serversSchema = z.record(z.string(), serverSchema);

export type DeclaredServer = z.output<typeof serverSchema>;

/** A server with all that reaching it takes. It is never recorded. */
export interface McpServer extends DeclaredServer {
  name: string;
  /** Where its command runs. */
  dir: string;
  path: string | undefined;
  /** Each variable that it names, with its value if it is set. */
  variables: Record<string, string | undefined>;
}

const KEYS_OF = { command: ['args', 'env', 'secrets'], url: ['token_env', 'header_env'] };

export function locateServers(
  declared: Readonly<Record<string, DeclaredServer>>,
  dir: string,
  env: Readonly<Record<string, string | undefined>>,
): Record<string, McpServer> {
  const located = Object.entries(declared).map(([name, server]): [string, McpServer] => {
    const { secrets = [], token_env: token = [], header_env: headers = {} } = server;
    const names = [secrets, token, Object.values(headers)].flat();
    const variables = Object.fromEntries(names.map((one) => [one, own(env, one) || undefined]));
    return [name, { ...server, name, dir, path: env.PATH ?? process.env.PATH, variables }];
  });
  return Object.fromEntries(located);
}

/** What a schema cannot say plainly. */
export function* checkServers(servers: Json | undefined): Iterable<ErrorDetail> {
  for (const [name, server] of Object.entries(isObject(servers) ? servers : {})) {
    const loc = ['mcp_servers', name];
    if (!SERVER_NAME.test(name))
      yield { loc, type: 'invalid_id', msg: `"${name}" cannot name a server.`, hint: SERVER_NAME_RULE };
    if (isObject(server)) yield* under(loc, checkServer(server));
  }
}

function* checkServer(server: JsonObject): Iterable<ErrorDetail> {
  if ('command' in server === 'url' in server) {
    const type = 'url' in server ? 'conflict' : 'missing';
    yield { loc: [], type, msg: 'A server has either a "command" or a "url".' };
    return;
  }
  const other = 'url' in server ? 'command' : 'url';
  for (const key of KEYS_OF[other].filter((one) => one in server))
    yield { loc: [key], type: 'extra_forbidden', msg: `"${key}" is only for a server with a "${other}".` };
  for (const [key, value] of Object.entries(isObject(server.env) ? server.env : {})) {
    if (typeof value !== 'string' || !/^\$(\{.+\}|[A-Z_][A-Z0-9_]*)$/.test(value)) continue;
    const hint = 'To pass a variable on, list its name under "secrets".';
    yield { loc: ['env', key], type: 'not_expanded', msg: 'Variables are not expanded here.', hint };
  }
}
