import type { Evidence } from '../contracts/answer.ts';
import type { Injected, Injection } from '../contracts/injection.ts';
import type { Message } from '../contracts/model.ts';
import { errorFrom, type ErrorDetail } from '../errors/fabric-error.ts';
import { formatExpression } from '../expressions/format.ts';
import type { Outcome } from '../runtime/effects.ts';
import { onceReleased } from '../runtime/hold-back.ts';
import { perform } from '../runtime/place.ts';
import type { Resolver } from '../runtime/scope.ts';
import type { Json } from '../values/json.ts';
import { checkAgentSkills, checkClashes } from './check.ts';
import { contentOf, type Content, type Site } from './content.ts';
import { layOut, type Block, type Conversation, type Layout } from './layout.ts';
import { remember, writersAmong } from './memory.ts';
import { Skills, type ToolDefinition } from './skills.ts';
import { ruleHolds, withTurn, type Turn } from './turn.ts';

export { READ_SKILL } from './skills.ts';

/** Where a loop stands when it is about to call the model. */
export interface Round extends Conversation {
  /** From 1. */
  round: number;
  /** The calls that succeeded in the round before, in order. */
  returned: readonly { tool: string; result: Json }[];
}

export interface Composed<Tool> {
  /** All of the request's messages, the system's among them, with cache markers. */
  messages: Message[];
  /** The tools that injections add, each name once. */
  tools: Tool[];
  /** To be offered beside them. Its calls go to `readSkill`. */
  readSkill?: ToolDefinition;
}

/** An injection whose trigger holds. */
interface Active<Tool> {
  injection: Injection<Tool>;
  content: Content;
  since: number;
  after: number;
}

/** What one run of a model is told beyond its own prompt. Failures are thrown, for `orFailure` to catch. */
export class Context<Tool extends { name: string }> {
  readonly #injections: readonly Injection<Tool>[];
  readonly #problems: ErrorDetail[];
  readonly #skills: Skills;
  readonly #contents = new Map<string, Content>();
  readonly #quotable = new Set<string>();
  #active = new Map<string, Active<Tool>>();
  #last: Round['returned'][number] | undefined;

  constructor(
    injections: readonly Injection<Tool>[],
    readonly site: Site,
  ) {
    const agentSkills = new Set(Object.keys(site.place.run.spec.agent_skills ?? {}));
    this.#problems = [...checkClashes({ injections }), ...checkAgentSkills(injections, agentSkills)];
    this.#injections = numbered(injections);
    this.#skills = new Skills(injections, site.place);
  }

  /** What all that has landed so far lets an answer cite or quote. */
  get evidence(): Pick<Evidence, 'sources' | 'quotable'> {
    const sources = [...this.#contents.values()].flatMap((content) => Object.entries(content.sources));
    return { sources: Object.fromEntries(sources), quotable: [...this.#quotable] };
  }

  async compose(round: Round): Promise<Composed<Tool>> {
    if (this.#problems.length > 0) throw errorFrom('params', this.#problems, 'The context is not valid.');
    const active = await this.#activate(round);
    const marks = this.#injections.some(({ cache }) => cache);
    const layout = layOut(round, active.map(blockOf), marks);
    await this.#record(round.round, active, layout);
    const offered = [...active].sort((a, b) => a.since - b.since).flatMap((one) => one.injection.tools ?? []);
    const tools = [...new Map(offered.map((tool) => [tool.name, tool])).values()];
    const readSkill = this.#skills.definition;
    return { messages: layout.messages, tools, ...(readSkill && { readSkill }) };
  }

  /** The result of a `read_skill` call, given its `name` argument. An error is for the model to mend. */
  readSkill(name: Json | undefined): Promise<Outcome<string>> {
    return this.#skills.read(name);
  }

  /** Each memory stores the exchange, whether or not it was recalled. */
  async close(reply: string): Promise<void> {
    const sources = this.#injections.flatMap(({ content }) =>
      content && 'recall' in content ? [content.recall] : [],
    );
    for (const source of writersAmong(sources))
      await onceReleased(this.site.place, () => remember(source, { ...this.site, reply }));
  }

  async #activate({ round, returned, transcript }: Round): Promise<Active<Tool>[]> {
    this.#last = returned.at(-1) ?? this.#last;
    const turn: Turn = {
      round,
      message: this.site.prompt,
      last_tool: this.#last?.tool ?? null,
      last_result: this.#last?.result ?? null,
      skills: this.#skills.active,
    };
    const active = new Map<string, Active<Tool>>();
    for (const injection of this.#injections) {
      if (!(await this.#fires(injection, turn, returned))) continue;
      const content = await this.#contentOf(injection, turn);
      const { since, after } = this.#active.get(injection.id) ?? { since: round, after: transcript.length };
      active.set(injection.id, { injection, content, since, after });
    }
    this.#active = active;
    return [...active.values()].filter((one) => one.content.messages.length || one.injection.tools?.length);
  }

  async #fires({ id, trigger }: Injection<Tool>, turn: Turn, returned: Round['returned']): Promise<boolean> {
    switch (trigger.on) {
      case 'always':
        return true;
      case 'read_skill':
        return turn.skills.includes(id);
      case 'tool_return':
        return returned.some(({ tool }) => tool === trigger.tool);
      case 'rule': {
        const { resolver, place } = this.site;
        const [held, reader] = await ruleHolds(trigger.when, turn, resolver.scope, place);
        this.#noteUses(reader);
        return held;
      }
    }
  }

  /** Cached text is worked out once, which is what keeps it the same from round to round. */
  async #contentOf(injection: Injection<Tool>, turn: Turn): Promise<Content> {
    const { id, cache, flavour } = injection;
    const earlier = this.#contents.get(id);
    if (earlier && (cache || !isFormula(injection))) return earlier;
    // A tool's words may choose an instruction, but cannot become one.
    const { last_result, ...withoutResult } = turn;
    const isFenced = flavour === 'fact' || flavour === 'memory' || flavour === 'retrieval';
    const resolver = withTurn(this.site.resolver.scope, isFenced ? turn : withoutResult);
    const content = await contentOf(injection, { ...this.site, resolver }, earlier);
    this.#noteUses(resolver);
    this.#contents.set(id, content);
    for (const text of content.quotable) this.#quotable.add(text);
    return content;
  }

  #noteUses({ used }: Resolver): void {
    for (const [path, basis] of used) this.site.resolver.used.set(path, basis);
  }

  async #record(round: number, active: readonly Active<Tool>[], { landings }: Layout): Promise<void> {
    if (active.length === 0) return;
    const { place } = this.site;
    const injected = active.map((one) => describe(one, landings));
    await perform(place, 'inject', { round, injected });
    for (const { id, flavour, trigger, slot } of injected)
      place.run.emit({ type: 'injected', path: place.frame.path, round, id, flavour, trigger, slot });
  }
}

/** Unnamed injections share their flavour's name, so the second becomes `steering#2`. */
function numbered<Tool>(injections: readonly Injection<Tool>[]): Injection<Tool>[] {
  return injections.map((injection, index) => {
    const earlier = injections.slice(0, index).filter(({ id }) => id === injection.id).length;
    return earlier > 0 ? { ...injection, id: `${injection.id}#${earlier + 1}` } : injection;
  });
}

function isFormula({ content }: Injection<unknown>): boolean {
  return content !== undefined && !('recall' in content) && !('agent_skill' in content);
}

function blockOf({ injection, content, after }: Active<unknown>): Block {
  const { id, slot, cache, trigger } = injection;
  return {
    id,
    slot: slot === 'messages' ? slot : 'system',
    messages: content.messages,
    cache,
    standing: trigger.on === 'always',
    recalled: injection.content !== undefined && 'recall' in injection.content,
    after,
  };
}

function describe(
  { injection, content, since }: Active<{ name: string }>,
  landings: Layout['landings'],
): Injected {
  const { id, flavour, trigger, slot, tools } = injection;
  const characters = content.messages.reduce((sum, message) => sum + message.content.length, 0);
  const cause = causeOf(injection);
  return {
    id,
    flavour,
    trigger: trigger.on,
    slot: characters > 0 ? slot : 'tools',
    ...(cause && { cause }),
    since,
    ...((characters > 0 && landings.get(id)) || { cached: false }),
    characters,
    ...(tools?.length && { tools: tools.map(({ name }) => name) }),
  };
}

function causeOf({ trigger }: Injection<unknown>): string | undefined {
  if (trigger.on === 'tool_return') return trigger.tool;
  if (trigger.on !== 'rule') return undefined;
  return 'call' in trigger.when ? trigger.when.call : formatExpression(trigger.when);
}
