import type { Agent, ExecutionOptions } from '../../core/contracts/agent.ts';
import { idSchema } from '../../core/contracts/plan.ts';
import { under, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import { validate } from '../../core/errors/validate.ts';
import { defined } from '../../core/values/defined.ts';
import type { JsonObject } from '../../core/values/json.ts';
import { agentSchema, optionsSchema, type AgentFields } from './agent-schema.ts';
import { checkFolderName, markDerived, nearMisses, readFields } from './fields.ts';
import type { SpecFile } from './frontmatter.ts';
import { parseContext } from './parse-context.ts';
import type { Findings } from './spec-text.ts';

export interface ParsedAgent extends Findings {
  /** With problems, as much as could be read. */
  agent?: Agent;
}

type Kind = Agent['kind'];

const PYTHON_BACKENDS = ['pydantic_ai', 'dspy', 'crewai', 'langchain'];

const KINDS_THAT_READ: Partial<Record<keyof AgentFields, Kind[]>> = {
  output_schema: ['llm', 'function'],
  function: ['function'],
  pipeline: ['pipeline'],
  domains: ['planner'],
  interpret: ['planner', 'pipeline'],
  strategy: ['supervisor'],
  synthesize: ['supervisor'],
  max_delegations: ['supervisor'],
  card: ['remote'],
  token_env: ['remote'],
  timeout_sec: ['remote'],
  send_files: ['remote'],
};

/** To pass over an approval or a gate would be unsafe, so on another kind these are errors. */
const LLM_ONLY = ['tools', 'context', 'gate', 'max_rounds'] as const;

export function parseAgent({ data, body }: SpecFile, folder: string): ParsedAgent {
  const { fields, unread, problems: shape } = readFields(agentSchema, data);
  const problems = [...shape.map(rename), ...checkFolderName(fields.name, folder)];
  if (!fields.name && !unread.has('name'))
    problems.push(...under(['name'], validate(idSchema, folder).problems));
  const description = fields.description ?? fields.goal ?? firstParagraph(body);
  if (!description && !unread.has('description') && !unread.has('goal')) {
    const hint = 'Give it a description, a goal or a body.';
    problems.push({ loc: ['description'], type: 'missing', msg: 'Nothing says what this agent does.', hint });
  }
  const { kind } = fields;
  if (!kind) return { problems, warnings: [] };

  problems.push(...[...checkKind(kind, fields)].filter(({ loc }) => !unread.has(String(loc[0]))));
  const base = {
    name: fields.name ?? folder,
    description,
    system: systemPrompt(fields, body),
    backend: runnable(fields.backend ?? 'fabric'),
    fallback: fields.fallback && runnable(fields.fallback),
    model: fields.model,
    temperature: fields.temperature,
    max_retries: fields.max_retries,
    inputs: fields.inputs ?? [],
    capabilities: fields.capabilities ?? [],
  };
  const equipment = kind === 'llm' && parseContext(fields, unread, problems);
  const agent = defined({ ...base, ...partOfKind(kind, fields), ...equipment });
  return { agent, problems, warnings: [...findIgnored(kind, fields)] };
}

type PartOf<Variant> = Variant extends Agent ? Omit<Variant, Exclude<keyof Agent, 'kind'>> : never;

function partOfKind(kind: Kind, fields: AgentFields): PartOf<Agent> {
  const { options = {}, output_schema } = fields;
  const execution: ExecutionOptions = {
    interpret: fields.interpret ?? 'rules',
    repair: options.repair ?? false,
    fail_policy: options.fail_policy ?? 'continue',
    input_map: options.input_map ?? {},
  };
  switch (kind) {
    case 'llm':
      return { kind, output_schema, check_grounding: options.check_grounding ?? false };
    case 'function':
      return { kind, output_schema, function: fields.function ?? '', options: options as JsonObject };
    case 'pipeline':
      return { kind, ...execution, pipeline: fields.pipeline ?? '', params: options.params ?? {} };
    case 'planner': {
      const { domains = [] } = fields;
      return {
        kind,
        ...execution,
        domains,
        max_replans: options.max_replans ?? 1,
        options: options as JsonObject,
      };
    }
    case 'remote': {
      const { card = '', token_env, timeout_sec = 120, send_files = false } = fields;
      return { kind, card, token_env, timeout_sec, send_files };
    }
    case 'supervisor': {
      const { sub_agents = [], strategy = 'router', synthesize = true, max_delegations = 6 } = fields;
      return { kind, sub_agents, strategy, synthesize, max_delegations, direct: options.direct ?? false };
    }
  }
}

function rename(problem: ErrorDetail): ErrorDetail {
  const unknownKind = problem.loc[0] === 'kind' && problem.type === 'literal_error';
  return unknownKind ? { ...problem, type: 'unknown_kind' } : markDerived(problem);
}

function* checkKind(kind: Kind, fields: AgentFields): Iterable<ErrorDetail> {
  const hasChildren = Boolean(fields.sub_agents?.length);
  if (kind === 'supervisor' && !hasChildren) {
    const msg = 'A supervisor needs agents to delegate to.';
    yield { loc: ['sub_agents'], type: 'no_sub_agents', msg, hint: 'List them in "sub_agents".' };
  }
  if (kind !== 'supervisor' && hasChildren) {
    const msg = `An agent of kind "${kind}" cannot delegate.`;
    yield { loc: ['sub_agents'], type: 'sub_agents_not_allowed', msg, hint: 'Make it "kind: supervisor".' };
  }
  for (const key of kind === 'llm' ? [] : LLM_ONLY.filter((name) => name in fields)) {
    const msg = `An agent of kind "${kind}" cannot have "${key}".`;
    yield { loc: [key], type: 'extra_forbidden', msg, hint: 'Make it "kind: llm", or remove the key.' };
  }
  if (kind === 'remote' && !fields.card) {
    yield {
      loc: ['card'],
      type: 'missing',
      msg: '"card" is required: it is the URL of the agent\'s A2A card.',
    };
  }
  if ((kind === 'function' || kind === 'pipeline') && !fields[kind]) {
    yield { loc: [kind], type: 'missing', msg: `"${kind}" is required: it names the ${kind} to run.` };
  }
}

function* findIgnored(kind: Kind, fields: AgentFields): Iterable<ErrorDetail> {
  for (const [key, kinds] of Object.entries(KINDS_THAT_READ)) {
    if (!Object.hasOwn(fields, key) || kinds.includes(kind)) continue;
    yield { loc: [key], type: 'ignored_key', msg: `An agent of kind "${kind}" does not read "${key}".` };
  }
  for (const key of ['backend', 'fallback'] as const) {
    if (!PYTHON_BACKENDS.includes(fields[key] ?? '')) continue;
    yield {
      loc: [key],
      type: 'python_only',
      msg: `"${fields[key]}" needs Python, so "fabric" is used instead.`,
    };
  }
  // A function's options are its own.
  if (kind !== 'function')
    yield* nearMisses(fields.options ?? {}, Object.keys(optionsSchema.shape), ['options']);
}

function runnable(backend: string): string {
  return PYTHON_BACKENDS.includes(backend) ? 'fabric' : backend;
}

function systemPrompt({ role, goal, backstory }: AgentFields, body: string): string {
  const header = [role && `Role: ${role}`, goal && `Goal: ${goal}`, backstory && `Backstory: ${backstory}`];
  return [header.filter(Boolean).join('\n'), body.trim()].filter(Boolean).join('\n\n');
}

function firstParagraph(body: string): string {
  const [first = ''] = body
    .replace(/^#+ .*$/gm, '')
    .trim()
    .split(/\n\s*\n/);
  return first.replace(/\s+/g, ' ').trim();
}
