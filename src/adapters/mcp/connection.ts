import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import {
  CallToolResultSchema,
  ErrorCode,
  ListToolsResultSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';
import { clip } from '../../core/agents/prompts/layout.ts';
import type { ListedTool } from '../../core/contracts/mcp.ts';
import { FabricError, messageOf } from '../../core/errors/fabric-error.ts';
import { RESULT_LOST } from '../../core/runtime/calls.ts';
import { isObject, type Json, type JsonObject } from '../../core/values/json.ts';
import { HEDDLE_VERSION } from '../code/installation.ts';
import { mapTexts } from '../models/redact.ts';
import type { McpServer } from '../specs/mcp-servers.ts';
import { linkTo, type Link } from './link.ts';
import { complaintOf, valueOf } from './results.ts';

const DEFAULT_TIMEOUT_S = 60;
const DEFAULT_RESULT_BYTES = 1_048_576;
/** A short limit for calls must still leave a server the time to start. */
const MIN_START_MS = 30_000;
const MAX_PAGES = 100;
const MAX_MESSAGE_CHARS = 2000;
const MAX_STDERR_CHARS = 600;
const TOO_MANY_REQUESTS = 429;
const LEAVE_MS = 1000;
/** The SDK closes a process's input, sends SIGTERM after 2 s, and SIGKILL after 4 s. */
const EXIT_MS = 5000;
/** Hiding a shorter value would damage ordinary text. */
const MIN_SECRET_CHARS = 8;

export interface Caller {
  signal: AbortSignal;
  idempotencyKey?: string;
}

/**
 * A session with one server. It sends plain requests, since the SDK's `listTools` and `callTool` would
 * compile the server's output schemas into code, and run their patterns unbounded.
 */
export class Connection {
  readonly #client = new Client({ name: 'heddle', version: HEDDLE_VERSION });
  readonly #link: Link;
  readonly #timeout: number;
  readonly #hide: (text: string) => string;
  readonly #ready: Promise<void>;
  readonly #ended: Promise<void>;
  #closing: Promise<void> | undefined;
  #brokenBy: unknown;
  #isOver = false;

  constructor(private readonly server: McpServer) {
    this.#timeout = 1000 * (server.timeout_s ?? DEFAULT_TIMEOUT_S);
    this.#hide = hiderOf(server);
    this.#link = linkTo(server, (error) => {
      this.#brokenBy ??= error;
      void this.close();
    });
    this.#ended = new Promise((resolve) => {
      this.#client.onclose = (): void => {
        this.#isOver = true;
        resolve();
      };
    });
    this.#ready = this.#start();
    // Whoever uses the connection hears why it failed.
    this.#ready.catch(() => this.close());
  }

  get isUsable(): boolean {
    return !this.#isOver && !this.#closing;
  }

  async list({ signal }: Caller): Promise<Json> {
    await this.#ready;
    if (!this.#client.getServerCapabilities()?.tools) throw this.#error('mcp_error', 'offers no tools.');
    const tools = new Map<string, ListedTool>();
    let cursor: string | undefined;
    for (let page = 0; page < MAX_PAGES; page++) {
      const request = { method: 'tools/list', params: cursor ? { cursor } : {} };
      const listed = await this.#client
        .request(request, ListToolsResultSchema, { signal, timeout: this.#timeout })
        .catch((error: unknown) => this.#fail(error, 'listing its tools'));
      for (const { name, title, description = title ?? '', inputSchema } of listed.tools)
        if (!tools.has(name)) tools.set(name, { name, description, parameters: inputSchema as JsonObject });
      const listing = this.#kept([...tools.values()], 'mcp_error', 'its list of tools');
      cursor = listed.nextCursor;
      if (!cursor) return listing;
    }
    throw this.#error('mcp_error', `lists its tools on more than ${MAX_PAGES} pages.`);
  }

  async call(tool: string, args: Json, { signal, idempotencyKey }: Caller): Promise<Json> {
    const quoted = JSON.stringify(tool);
    if (args !== null && !isObject(args)) {
      const hint = 'Make one with .with((state) => ({ … })).';
      throw FabricError.of('params', { type: 'dict_type', msg: `${quoted} takes an object.`, hint });
    }
    await this.#ready;
    const meta = idempotencyKey && { _meta: { 'heddle/idempotency-key': idempotencyKey } };
    const params = { name: tool, arguments: args ?? {}, ...meta };
    const result = await this.#client
      .request({ method: 'tools/call', params }, CallToolResultSchema, { signal, timeout: this.#timeout })
      .catch((error: unknown) => this.#fail(error, `calling ${quoted}`, 'The call may have taken effect.'));
    if (result.isError) throw this.#error('tool_error', `says that ${quoted} failed: ${complaintOf(result)}`);
    return this.#kept(valueOf(result), RESULT_LOST, `the result of ${quoted}`);
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#close());
  }

  async #close(): Promise<void> {
    await within(LEAVE_MS, this.#link.leave());
    await within(EXIT_MS, Promise.all([this.#client.close(), this.#ended]));
  }

  async #start(): Promise<void> {
    try {
      await this.#client.connect(this.#link.transport, { timeout: Math.max(this.#timeout, MIN_START_MS) });
    } catch (error) {
      const what = this.server.url ? 'cannot be reached' : 'did not start';
      const hint = `Check mcp_servers.${this.server.name} in fabric.md.`;
      throw this.#error('mcp_unavailable', `${what}: ${this.#reasonOf(error)}`, hint);
    }
  }

  #fail(error: unknown, doing: string, doubt?: string): never {
    const code: ErrorCode | undefined = error instanceof McpError ? error.code : undefined;
    if (code === ErrorCode.RequestTimeout) {
      const hint = [doubt, `To wait longer, raise mcp_servers.${this.server.name}.timeout_s.`];
      const what = `gave no reply within ${this.#timeout / 1000} s of ${doing}.`;
      throw this.#error('mcp_timeout', what, hint.join(' ').trim());
    }
    if (code !== undefined && this.isUsable)
      throw this.#error('mcp_error', `refused ${doing}: ${messageOf(error)}`);
    if (error instanceof Error && 'issues' in error)
      throw this.#error('mcp_error', `broke the protocol in its reply to ${doing}.`, doubt);
    const status = error instanceof StreamableHTTPError ? error.code! : 0;
    if (status === TOO_MANY_REQUESTS || status >= 500) {
      // The session stays, with what the server keeps in it and the other calls in flight.
      const hint = status === TOO_MANY_REQUESTS ? undefined : doubt;
      throw this.#error('mcp_unavailable', `answered HTTP ${status} to ${doing}.`, hint);
    }
    const reason = this.#reasonOf(error);
    void this.close();
    throw this.#error('mcp_disconnected', `was lost while ${doing}: ${reason}`, doubt);
  }

  /** Node's own messages would put the command or the address in the record. */
  #reasonOf(thrown: unknown): string {
    const error = this.#brokenBy ?? thrown;
    if (error instanceof StreamableHTTPError && error.code! > 0) return `it answered HTTP ${error.code}.`;
    const { code } = Object(Object(error).cause ?? error) as { code?: unknown };
    if (code === 'ENOENT') return 'its command was not found.';
    if (typeof code === 'string') return `${code}.`;
    const reason = code === ErrorCode.ConnectionClosed ? 'it ended' : messageOf(error);
    const words = this.#hide(this.#link.lastWords()).trim().slice(-MAX_STDERR_CHARS);
    return words ? `${reason}. It last wrote: ${words}` : `${reason}.`;
  }

  /** What may enter the record. */
  #kept(value: Json, type: string, what: string): Json {
    const { name, max_result_bytes: limit = DEFAULT_RESULT_BYTES } = this.server;
    const bytes = Buffer.byteLength(JSON.stringify(value));
    if (bytes <= limit) return mapTexts(value, this.#hide, this.#hide);
    const hint = `Ask for less, or raise mcp_servers.${name}.max_result_bytes.`;
    throw this.#error(type, `sent ${bytes} bytes as ${what}, and at most ${limit} are kept.`, hint);
  }

  #error(type: string, what: string, hint?: string): FabricError {
    const msg = `The MCP server "${this.server.name}" ${clip(this.#hide(what), MAX_MESSAGE_CHARS)}`;
    return FabricError.of('execution', { type, msg, hint });
  }
}

/** Parting may fail or hang, and the run's outcome is the same. */
async function within(ms: number, work: Promise<unknown>): Promise<void> {
  const timer = new AbortController();
  await Promise.race([work, sleep(ms, undefined, { signal: timer.signal })]).catch(() => undefined);
  timer.abort();
}

/** The longest secret goes first, since it may hold another. A header's value is sent trimmed. */
function hiderOf({ variables }: McpServer): (text: string) => string {
  const secrets = Object.entries(variables)
    .map(([name, value = '']) => ({ name, secret: value.trim() }))
    .filter(({ secret }) => secret.length >= MIN_SECRET_CHARS)
    .sort((a, b) => b.secret.length - a.secret.length);
  return (text) => secrets.reduce((rest, { name, secret }) => rest.replaceAll(secret, `[${name}]`), text);
}
