import type { z } from 'zod';
import { checkContext } from '../../core/context/check.ts';
import type { LlmAgent } from '../../core/contracts/agent.ts';
import type { Injection, Trigger } from '../../core/contracts/injection.ts';
import { serverTools } from '../../core/contracts/mcp.ts';
import { MEMORY_DEFAULTS, type MemorySource } from '../../core/contracts/memory.ts';
import type { Tool } from '../../core/contracts/model-task.ts';
import { under, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import { defined } from '../../core/values/defined.ts';
import type { Json, Key } from '../../core/values/json.ts';
import type { AgentFields } from './agent-schema.ts';
import { flavourSchemas, gateSchema, TOOL_SCHEMAS } from './context-schema.ts';
import { json } from './fields.ts';
import { checked, oneOf } from './one-of.ts';
import { parseGate, parseTurnRule } from './parse-rules.ts';

type Equipment = Pick<LlmAgent, 'tools' | 'max_rounds' | 'injections' | 'gate'>;
type Entry = z.output<(typeof FLAVOURS)[keyof typeof FLAVOURS]>;
type MemoryEntry = z.output<typeof FLAVOURS.memory>;
type Essence = Pick<Injection<never>, 'id' | 'flavour' | 'content'>;

const FLAVOURS = flavourSchemas(json);

// What could not be read keeps its place, so that later checks locate its neighbours rightly.
const UNREAD_TOOL: Tool<never> = { name: '', component: '' };
const UNREAD: Injection<never> = {
  id: '',
  flavour: 'steering',
  slot: 'system',
  trigger: { on: 'always' },
  cache: false,
};

const MEMORY_KEYS: Record<MemoryEntry['kind'], string[]> = {
  window: ['turns'],
  summary: ['keep_turns'],
  facts: ['extract'],
  search: ['top_k', 'threshold', 'embedding_model'],
};

/** An `llm` agent's tools, context and gate. Their problems are added to `problems`. */
export function parseContext(
  fields: AgentFields,
  unread: ReadonlySet<string>,
  problems: ErrorDetail[],
): Equipment {
  const gate = fields.gate && checked(gateSchema, fields.gate, ['gate'], problems);
  const equipment = defined({
    tools: parseTools(fields.tools, [], problems),
    max_rounds: fields.max_rounds,
    injections: fields.context?.map((item, index) => parseInjection(item, ['context', index], problems)),
    gate: gate && parseGate(gate, problems),
  }) as Equipment;
  problems.push(...checkContext(unread.has('tools') ? { ...equipment, tools: [UNREAD_TOOL] } : equipment));
  return equipment;
}

function parseTools(
  items: Json[] | undefined,
  at: Key[],
  problems: ErrorDetail[],
): Tool<never>[] | undefined {
  const seen = new Set<string>();
  return items?.map((item, index) => {
    const loc = [...at, 'tools', index];
    const entry = oneOf(TOOL_SCHEMAS, typeof item === 'string' ? { component: item } : item, loc, problems);
    if (!entry) return UNREAD_TOOL;
    const tool =
      'mcp' in entry
        ? serverTools(entry.mcp, entry)
        : ({ name: 'agent' in entry ? entry.agent : entry.component, ...entry } as Tool<never>);
    if (!seen.has(tool.name)) return seen.add(tool.name) && tool;
    problems.push({ loc, type: 'duplicate', msg: `"${tool.name}" is listed twice.` });
    return UNREAD_TOOL;
  });
}

function parseInjection(item: Json, loc: Key[], problems: ErrorDetail[]): Injection<Tool<never>> {
  const entry = oneOf(FLAVOURS, item, loc, problems);
  if (!entry) return UNREAD;
  problems.push(...under(loc, checkEntry(entry)));
  const essence = essenceOf(entry);
  const trigger = triggerOf(entry, loc, problems);
  const isRecalled = essence.flavour === 'memory' || essence.flavour === 'retrieval';
  const isFixed = !isRecalled && (trigger.on === 'always' || trigger.on === 'read_skill');
  return defined({
    ...essence,
    description: 'description' in entry ? entry.description : undefined,
    slot: entry.slot ?? (isRecalled || trigger.on === 'tool_return' ? 'messages' : 'system'),
    trigger,
    cache: entry.cache ?? isFixed,
    tools: parseTools('tools' in entry ? entry.tools : undefined, loc, problems),
  }) as Injection<Tool<never>>;
}

function essenceOf(entry: Entry): Essence {
  if ('steering' in entry)
    return { flavour: 'steering', id: entry.id ?? 'steering', content: { value: entry.steering } };
  if ('instruction' in entry)
    return { flavour: 'instruction', id: entry.id ?? 'instruction', content: { value: entry.instruction } };
  if ('skill' in entry)
    return { flavour: 'skill', id: entry.skill, ...(entry.body && { content: { value: entry.body } }) };
  if ('agent_skill' in entry)
    return { flavour: 'skill', id: entry.agent_skill, content: { agent_skill: entry.agent_skill } };
  if ('fact' in entry) return { flavour: 'fact', id: entry.fact, content: { value: entry.value } };
  if ('memory' in entry) return { flavour: 'memory', id: entry.memory, content: { recall: memoryOf(entry) } };
  return { flavour: 'retrieval', id: entry.retrieval, content: { recall: searchOf(entry.retrieval, entry) } };
}

function memoryOf(entry: MemoryEntry): MemorySource {
  const { memory: store, kind, scope, extract } = entry;
  const { turns = MEMORY_DEFAULTS.turns, keep_turns = MEMORY_DEFAULTS.keep_turns } = entry;
  const shelf = { store, ...(scope && { scope }) };
  switch (kind) {
    case 'window':
      return { ...shelf, kind, turns };
    case 'summary':
      return { ...shelf, kind, keep_turns };
    case 'facts':
      return { ...shelf, kind, ...(extract !== undefined && { extract }) };
    case 'search':
      return { ...shelf, ...searchOf(store, entry), over: 'exchanges' };
  }
}

function searchOf(
  store: string,
  {
    top_k = MEMORY_DEFAULTS.top_k,
    threshold = MEMORY_DEFAULTS.threshold,
    embedding_model,
  }: Pick<MemoryEntry, 'top_k' | 'threshold' | 'embedding_model'>,
): Extract<MemorySource, { kind: 'search' }> {
  return { store, kind: 'search', top_k, threshold, ...(embedding_model && { embedding_model }) };
}

function triggerOf(entry: Entry, loc: Key[], problems: ErrorDetail[]): Trigger {
  if ('skill' in entry || 'agent_skill' in entry) return { on: entry.preload ? 'always' : 'read_skill' };
  if ('steering' in entry) return { on: 'always' };
  if (entry.when) return { on: 'rule', when: parseTurnRule(entry.when, [...loc, 'when'], problems) };
  return entry.after ? { on: 'tool_return', tool: entry.after } : { on: 'always' };
}

function* checkEntry(entry: Entry): Iterable<ErrorDetail> {
  if ('when' in entry && 'after' in entry) {
    const hint = 'A rule can read turn.last_tool.';
    yield { loc: ['after'], type: 'conflict', msg: 'Give "when" or "after", not both.', hint };
  }
  if ('instruction' in entry && !entry.when && !entry.after) {
    const hint = 'What always holds is "steering".';
    yield { loc: [], type: 'missing', msg: 'An instruction needs "when" or "after".', hint };
  }
  if ('skill' in entry && !entry.body && !entry.tools?.length) {
    const hint = 'To use a SKILL.md of the fabric, write "agent_skill".';
    yield { loc: [], type: 'missing', msg: 'A skill needs a "body" or "tools".', hint };
  }
  if (!('memory' in entry)) return;
  for (const [kind, keys] of Object.entries(MEMORY_KEYS)) {
    for (const key of kind === entry.kind ? [] : keys.filter((name) => name in entry)) {
      const msg = `A memory of kind "${entry.kind}" does not read "${key}".`;
      yield { loc: [key], type: 'extra_forbidden', msg, hint: `That is for "kind: ${kind}".` };
    }
  }
}
