import { getDefaultEnvironment, StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { mapValues } from '../../core/values/json.ts';
import type { McpServer } from '../specs/mcp-servers.ts';
import { readExactResults, withExactResult } from './exact-results.ts';

/** Room for what a result leaves out, such as an image. */
const MIN_MESSAGE_BYTES = 16 * 1024 * 1024;
const KEPT_STDERR_CHARS = 16_000;

/** The way to one server. */
export interface Link {
  transport: Transport;
  /** The end of what its process wrote to stderr. */
  lastWords(): string;
  /** Tells the server that its session is over. */
  leave(): Promise<void>;
}

/** `onBreak` hears of a fault after which no reply will come. */
export function linkTo(server: McpServer, onBreak: (error: unknown) => void): Link {
  const unset = Object.keys(server.variables).filter((name) => server.variables[name] === undefined);
  if (unset.length > 0) {
    const msg = `The MCP server "${server.name}" needs ${unset.join(' and ')} in the environment.`;
    throw FabricError.of('usage', { type: 'missing_secret', msg });
  }
  const maxBytes = Math.max(MIN_MESSAGE_BYTES, 4 * (server.max_result_bytes ?? 0));
  return server.url ? overHttp(server, maxBytes, onBreak) : overStdio(server, maxBytes, onBreak);
}

function overStdio(server: McpServer, maxBytes: number, onBreak: (error: unknown) => void): Link {
  // The SDK adds some of our own variables unless each is overridden. Windows starts nothing without them.
  const withheld = process.platform === 'win32' ? {} : mapValues(getDefaultEnvironment(), () => undefined);
  const transport = new StdioClientTransport({
    command: server.command!,
    args: server.args ?? [],
    cwd: server.dir,
    env: { ...withheld, PATH: server.path, ...server.env, ...server.variables } as Record<string, string>,
    stderr: 'pipe',
  });
  let written = '';
  transport.stderr?.on('data', (chunk) => (written = (written + String(chunk)).slice(-KEPT_STDERR_CHARS)));
  readExactResults(transport, (bytes) => refuseOver(maxBytes, bytes, onBreak));
  return { transport, lastWords: () => written, leave: () => Promise.resolve() };
}

function overHttp(server: McpServer, maxBytes: number, onBreak: (error: unknown) => void): Link {
  const { token_env: token, header_env: named = {}, variables } = server;
  const headers = {
    ...mapValues(named, (variable) => variables[variable]!),
    ...(token && { Authorization: `Bearer ${variables[token]}` }),
  };
  const transport = new StreamableHTTPClientTransport(new URL(server.url!), {
    requestInit: { headers },
    async fetch(url, init) {
      // A redirect would carry the headers to an address that nobody declared.
      const response = await fetch(url, { ...init, redirect: 'manual' });
      if (init?.method !== 'POST' || response.status !== 200) return response;
      const reply = watched(response, maxBytes, onBreak);
      return (init.body as string).includes('"method":"tools/call"') ? withExactResult(reply) : reply;
    },
  });
  return {
    transport: transport as Transport,
    lastWords: () => '',
    leave: () => transport.terminateSession(),
  };
}

/** The SDK reads a reply of any size, and waits out its timeout for one that breaks off. */
function watched(response: Response, maxBytes: number, onBreak: (error: unknown) => void): Response {
  const reader = (response.body as ReadableStream<Uint8Array>).getReader();
  let bytes = 0;
  const body = new ReadableStream<Uint8Array>({
    async pull(controller): Promise<void> {
      const { value } = await reader.read().catch((error: unknown) => {
        onBreak(error);
        throw error;
      });
      if (!value) return controller.close();
      bytes += value.length;
      refuseOver(maxBytes, bytes, onBreak);
      controller.enqueue(value);
    },
    cancel: (reason) => reader.cancel(reason),
  });
  return new Response(body, response);
}

function refuseOver(maxBytes: number, bytes: number, onBreak: (error: unknown) => void): void {
  if (bytes <= maxBytes) return;
  const error = new Error(`it sent a message of more than ${maxBytes} bytes`);
  onBreak(error);
  throw error;
}
