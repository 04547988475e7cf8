import { READ_SKILL } from '../../context/context.ts';
import { mcpName, type ListedTool, type ServerTools } from '../../contracts/mcp.ts';
import type { Tool } from '../../contracts/model-task.ts';
import type { PlanNode } from '../../contracts/plan-tree.ts';
import { errorFrom, type ErrorDetail } from '../../errors/fabric-error.ts';
import { suggest } from '../../errors/suggest.ts';
import { lintSchema } from '../../json-schema/check-against.ts';
import { NodeFailure } from '../../runtime/formula.ts';
import type { Execution } from '../../runtime/graph.ts';
import { isFinished } from '../../runtime/outcome.ts';
import { clip } from '../prompts/layout.ts';
import type { AnyTool } from './offer.ts';

// What OpenAI's API allows for a function.
const MAX_NAME = 64;
const UNFIT = /[^\w-]/g;
const MAX_DESCRIPTION = 2000;

/** Turns the tools that a task declares into those that a model can call, asking each MCP server once. */
export class Toolbox {
  readonly #taken: Set<string>;
  /** By server, and then by its own name for the tool. */
  readonly #listings = new Map<string, Map<string, ListedTool>>();
  readonly #opened = new Map<ServerTools, AnyTool[]>();
  readonly #entries: ServerTools[];

  constructor(
    declared: readonly Tool<PlanNode>[],
    private readonly execution: Execution,
  ) {
    this.#taken = new Set([READ_SKILL, ...declared.map(({ name }) => name)]);
    this.#entries = declared.filter((tool) => 'mcp' in tool);
  }

  /** One server after another, so that no name depends on which of them answers first. */
  async open(declared: readonly Tool<PlanNode>[]): Promise<AnyTool[]> {
    const tools: AnyTool[] = [];
    for (const tool of declared) {
      if ('mcp' in tool && !this.#opened.has(tool)) this.#opened.set(tool, await this.#toolsOf(tool));
      tools.push(...('mcp' in tool ? this.#opened.get(tool)! : [tool]));
    }
    return tools;
  }

  async #toolsOf({ mcp: server, only, approval }: ServerTools): Promise<AnyTool[]> {
    const listing = this.#listings.get(server) ?? (await this.#list(server));
    const named = new Set([...(only ?? []), ...(Array.isArray(approval) ? approval : [])]);
    const problems = [...named].flatMap((name) =>
      listing.has(name) ? [] : unknownTool(server, name, listing),
    );
    const tools: AnyTool[] = [];
    for (const [name, listed] of listing) {
      if (only && !only.includes(name)) continue;
      const fault = schemaFault(server, name, listed);
      if (!fault) tools.push(callable(mcpName(server, name), listed, this.#needsApproval(server, name)));
      else if (only) problems.push(fault);
      else this.execution.place.frame.warnings.push(`${fault.msg} It was not offered to the model.`);
    }
    if (problems.length === 0) return tools;
    throw new NodeFailure(errorFrom('spec', problems, `Some tools of "${server}" cannot be used.`).toJSON());
  }

  /** Where two entries bring one tool, the stricter holds. */
  #needsApproval(server: string, name: string): boolean {
    return this.#entries.some(
      ({ mcp, only, approval }) =>
        mcp === server &&
        (Array.isArray(approval) ? approval.includes(name) : approval && (only?.includes(name) ?? true)),
    );
  }

  async #list(server: string): Promise<Map<string, ListedTool>> {
    const { execute, resolver, place } = this.execution;
    const id = `${server}-tools`;
    const node = { kind: 'tool', id, tool: mcpName(server), args: { value: {} } } as const;
    const outcome = await execute(node, resolver.scope, { ...place, frame: place.frame.child(id) });
    if (!isFinished(outcome)) throw new NodeFailure(outcome.error!);
    const listed = outcome.result as ListedTool[];
    // A name that needs no mending is never pushed aside by one that does.
    const isMended = ({ name }: ListedTool): number => Number(name.search(UNFIT) >= 0);
    const ranked = [...listed].sort((a, b) => isMended(a) - isMended(b));
    const listing = new Map(
      ranked.map((tool) => [tool.name, { ...tool, name: this.#freeName(`${server}_${tool.name}`) }]),
    );
    this.#listings.set(server, listing);
    return listing;
  }

  #freeName(wanted: string): string {
    const fit = wanted.replace(UNFIT, '_');
    let name = fit.slice(0, MAX_NAME);
    for (let count = 2; this.#taken.has(name); count++)
      name = `${fit.slice(0, MAX_NAME - `_${count}`.length)}_${count}`;
    this.#taken.add(name);
    return name;
  }
}

function callable(tool: string, { name, description, parameters }: ListedTool, approval: boolean): AnyTool {
  // Some endpoints refuse `$schema`, or an object that lists no properties.
  const { $schema, ...schema } = parameters;
  return {
    name,
    description: clip(description, MAX_DESCRIPTION),
    parameters: { properties: {}, ...schema },
    node: { kind: 'tool', id: name.replaceAll('-', '_'), tool, args: { fill: '{{input.result}}' } },
    ...(approval && { approval }),
  };
}

function unknownTool(server: string, name: string, listing: ReadonlyMap<string, ListedTool>): ErrorDetail {
  const msg = `The MCP server "${server}" has no tool ${JSON.stringify(name)}.`;
  return { loc: ['tools'], type: 'unknown_tool', msg, hint: suggest(name, [...listing.keys()]) };
}

function schemaFault(server: string, name: string, { parameters }: ListedTool): ErrorDetail | undefined {
  const [fault] = lintSchema(parameters);
  if (!fault) return undefined;
  const msg = `The schema of ${JSON.stringify(name)}, on the MCP server "${server}", cannot be used: ${fault.msg}`;
  return { loc: ['tools'], type: 'invalid_schema', msg };
}
