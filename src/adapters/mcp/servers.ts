import { FabricError } from '../../core/errors/fabric-error.ts';
import { unknownServer } from '../../core/plan/unknown-server.ts';
import { own, type Json } from '../../core/values/json.ts';
import type { McpServer } from '../specs/mcp-servers.ts';
import type { Caller, Connection } from './connection.ts';

/** One run's connections. A server is started when it is first needed, and again if it has died. */
export class McpServers {
  readonly #current = new Map<string, Connection>();
  readonly #all: Connection[] = [];
  #isClosed = false;

  constructor(private readonly declared: Readonly<Record<string, McpServer>>) {}

  async list(server: string, caller: Caller): Promise<Json> {
    return (await this.#connection(server)).list(caller);
  }

  async call(server: string, tool: string, args: Json, caller: Caller): Promise<Json> {
    return (await this.#connection(server)).call(tool, args, caller);
  }

  /** Any plan can run a component, so it reaches only the tools that the fabric opens to it. */
  async callForComponent(server: string, tool: string, args: Json, caller: Caller): Promise<Json> {
    if (this.#find(server).open_to_components?.includes(tool)) return this.call(server, tool, args, caller);
    throw FabricError.of('params', {
      type: 'tool_not_allowed',
      msg: `The tool ${JSON.stringify(tool)} of the MCP server "${server}" is not open to components.`,
      hint: `If it is safe for any plan to call, list it in mcp_servers.${server}.open_to_components in fabric.md.`,
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all(this.#all.map((connection) => connection.close()));
  }

  #find(name: string): McpServer {
    const server = own(this.declared, name);
    if (server) return server;
    throw FabricError.of('params', unknownServer(name, Object.keys(this.declared)));
  }

  async #connection(name: string): Promise<Connection> {
    const server = this.#find(name);
    const { Connection } = await import('./connection.ts');
    if (this.#isClosed) throw FabricError.of('cancelled', { type: 'cancelled', msg: 'The run has ended.' });
    const current = this.#current.get(name);
    if (current?.isUsable) return current;
    const connection = new Connection(server);
    this.#current.set(name, connection);
    this.#all.push(connection);
    return connection;
  }
}
