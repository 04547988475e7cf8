import type { Source } from '../contracts/answer.ts';
import type { Injection } from '../contracts/injection.ts';
import type { Message } from '../contracts/model.ts';
import { evaluate, NodeFailure } from '../runtime/formula.ts';
import type { Place } from '../runtime/place.ts';
import type { Resolver } from '../runtime/scope.ts';
import { isObject, type Json } from '../values/json.ts';
import { asData } from './fence.ts';
import { recall, type MemorySite, type Recalled } from './memory.ts';
import { readSkillFile } from './skills.ts';

export type Site = MemorySite & { resolver: Resolver };

/** What an injection says, and what it lets an answer cite or quote. */
export interface Content {
  messages: Message[];
  sources: Record<string, Source>;
  quotable: string[];
  /** A fact's value. */
  value?: Json;
}

const NOTHING: Content = { messages: [], sources: {}, quotable: [] };

/** `earlier` is what it gave in the round before. A failure is thrown, for `orFailure` to catch. */
export async function contentOf(
  injection: Injection<unknown>,
  site: Site,
  earlier?: Content,
): Promise<Content> {
  const { content, flavour, id } = injection;
  if (!content) return NOTHING;
  if ('recall' in content) return recalled(injection, await recall(content.recall, site));
  if ('agent_skill' in content) {
    const read = await readSkillFile(site.place, content.agent_skill, 'SKILL.md');
    if ('error' in read) throw new NodeFailure(read.error);
    return guidance(injection, read.value, true);
  }
  const value = await evaluate(content, site.resolver, site.place);
  if (value === null || value === '') return NOTHING;
  if (flavour === 'memory' || flavour === 'retrieval')
    return { ...NOTHING, messages: said(asData(`Recalled for "${id}"`, textOf(value))) };
  if (flavour !== 'fact') return guidance(injection, textOf(value), 'value' in content);
  const isUnchanged = earlier && JSON.stringify(earlier.value) === JSON.stringify(value);
  return isUnchanged ? earlier : fact(injection, value, site);
}

/** Only what a developer wrote out is quotable: a function may have copied a model's words. */
function guidance({ id, flavour }: Injection<unknown>, text: string, isWritten: boolean): Content {
  const messages = said(flavour === 'skill' ? `## Skill "${id}"\n${text}` : text);
  return { messages, sources: {}, quotable: isWritten ? [text] : [] };
}

function fact({ id, description }: Injection<unknown>, value: Json, { place, resolver }: Site): Content {
  const reference = `{{${id}.result${isObject(value) ? '.<key>' : ''}}}`;
  const label = [`Fact "${id}", cited as ${reference}`, description].filter(Boolean).join(': ');
  const source = recordFact(id, value, resolver, place);
  const text = textOf(value);
  return { messages: said(asData(label, text)), sources: { [id]: source }, quotable: [text], value };
}

/** A fact is a step of its own, so that `why` can follow a number back to it. */
function recordFact(id: string, result: Json, resolver: Resolver, place: Place): Source {
  const frame = place.frame.child(id);
  const shared = { path: frame.path, component: 'fact', basis: 'quoted', result, params: {} } as const;
  const uses = [...resolver.used.keys()];
  frame.step = { ...shared, id, kind: 'value', status: 'ok', inputs: {}, outputs: {}, uses };
  return { ...shared, views: {}, origins: [] };
}

/** Earlier exchanges keep their roles, except in the system slot, where they would gain its authority. */
function recalled(
  { id, slot }: Injection<unknown>,
  { text, messages, sources, quotable }: Recalled,
): Content {
  const [kept, quoted] = slot === 'messages' ? [messages, []] : [[], messages];
  const data = [text, ...quoted.map((message) => JSON.stringify(message))].filter(Boolean).join('\n');
  return {
    messages: [...(data ? said(asData(`Recalled for "${id}"`, data)) : []), ...kept],
    sources,
    quotable,
  };
}

function said(content: string): Message[] {
  return [{ role: 'user', content }];
}

function textOf(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
