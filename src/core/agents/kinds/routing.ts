import { z } from 'zod';
import type { Agent, SupervisorAgent } from '../../contracts/agent.ts';
import { idSchema } from '../../contracts/plan.ts';
import { under, type ErrorDetail } from '../../errors/fabric-error.ts';
import { suggest } from '../../errors/suggest.ts';
import { validate } from '../../errors/validate.ts';
import { cycleIn, dependencyOrder } from '../../plan/order.ts';
import type { Outcome } from '../../runtime/effects.ts';
import { isList, isObject, type Json, type JsonObject } from '../../values/json.ts';
import { converse } from '../converse.ts';
import { describeMemory, describeTask } from '../prompts/conversation.ts';
import { byValue, summarize } from '../prompts/inputs.ts';
import { clip, section, sections } from '../prompts/layout.ts';
import { readJsonReply } from '../reply-json.ts';
import type { Assignment } from './assignment.ts';
import { childrenOf } from './suitability.ts';

export interface Delegation {
  id: string;
  agent: string;
  instruction: string;
  /** Blackboard keys, or `@<id>` for another delegation's output. */
  inputs: string[];
  depends_on: string[];
}

export type Routing =
  { kind: 'routed' | 'sequence'; delegations: Delegation[] } | { kind: 'cannot'; reason: string };

const MAX_COLUMN_CHARS = 600;

const names = z
  .array(z.string())
  .nullish()
  .transform((list) => list ?? []);
const delegationSchema = z.strictObject({
  id: idSchema,
  agent: z.string(),
  instruction: z.string().min(1),
  inputs: names,
  depends_on: names,
  rationale: z.string().nullish(),
});
const replySchema = z.strictObject({
  rationale: z.string().nullish(),
  delegations: z.array(z.unknown()).min(1, 'Delegate to at least one agent.'),
});

const INSTRUCTIONS = `You delegate; you never do the work or answer yourself. Reply with one JSON object and nothing else:
{"delegations": [{"id": "<snake_case>", "agent": "<name>", "instruction": "<its whole task>", "inputs": ["<blackboard key>" or "@<id>"]}]}

- Use as few delegations as the question needs. Independent ones run at the same time.
- "@<id>" hands over that delegation's output, and waits for it. With "inputs" left out, an agent gets its usual ones.
- If no agent can help, reply {"cannot": "<why>"}.`;

/** Asks a model which children to use, until its delegations pass the check. */
export function routeByModel(assignment: Assignment<SupervisorAgent>): Promise<Outcome<Routing>> {
  const { agent, instruction, inputs, board, place } = assignment;
  const { run } = place;
  const children = childrenOf(run.spec, agent).map(describeChild);
  const keys = byValue({ ...board, ...inputs }).map(([{ handle }, known]) => {
    const columns = handle.profile.columns?.map(({ name }) => JSON.stringify(name)).join(', ');
    return `${known.join(' or ')}: ${summarize(handle)}${columns ? `: ${clip(columns, MAX_COLUMN_CHARS)}` : ''}`;
  });
  return converse<Routing>(place, {
    purpose: 'route',
    tuning: agent,
    system: sections(
      agent.system,
      `${INSTRUCTIONS}\n- Use at most ${agent.max_delegations} delegations.`,
      section('Agents', children.join('\n')),
    ),
    prompt: sections(
      section('Blackboard', keys.join('\n') || 'Empty.'),
      describeMemory(place, 'text'),
      describeTask(run, instruction),
    ),
    json: { name: 'delegations' },
    judge: (reply) => {
      const read = readJsonReply(reply, run.spec.limits.json_depth);
      if ('problems' in read) return read;
      const { cannot, ...written } = read.value;
      const hasDelegations = isList(written.delegations) && written.delegations.length > 0;
      if (typeof cannot === 'string' && cannot && !hasDelegations)
        return { value: { kind: 'cannot', reason: cannot } };
      const { delegations, problems } = checkDelegations(written, assignment);
      return problems.length > 0 ? { problems } : { value: { kind: 'routed', delegations } };
    },
  });
}

function limitsOf(agent: Agent): string {
  if (agent.kind === 'llm') return ' It reads only the inputs that you list, and cannot compute.';
  return agent.kind === 'remote' && !agent.send_files ? ' It sees only your instruction, and no input.' : '';
}

function describeChild(agent: Agent): string {
  const { name, description, capabilities } = agent;
  const reads = limitsOf(agent);
  return `${name}: ${description}${capabilities.length > 0 ? ` (${capabilities.join(', ')})` : ''}${reads}`;
}

/** The delegations that it waits for, whether it names them or takes their output. */
export function awaitedBy({ inputs, depends_on: named }: Delegation): string[] {
  return [...new Set([...named, ...inputs.filter((key) => key.startsWith('@')).map((key) => key.slice(1))])];
}

function checkDelegations(
  reply: JsonObject,
  assignment: Assignment<SupervisorAgent>,
): { delegations: Delegation[]; problems: ErrorDetail[] } {
  const { problems } = validate(replySchema, reply);
  const listed: readonly Json[] = isList(reply.delegations) ? reply.delegations : [];
  const ids = listed.flatMap((raw) => (isObject(raw) && typeof raw.id === 'string' ? [raw.id] : []));
  const delegations: Delegation[] = [];
  for (const [index, raw] of listed.entries()) {
    const { value, problems: found } = validate(delegationSchema, raw);
    if (value) found.push(...checkDelegation(value, delegations, ids, assignment));
    if (value) delegations.push(value);
    problems.push(...under(['delegations', index], found));
  }
  const { max_delegations: limit } = assignment.agent;
  if (listed.length > limit) {
    problems.push({
      loc: ['delegations'],
      type: 'too_many_delegations',
      msg: `Use at most ${limit} delegations.`,
    });
  }
  const { blocked } = dependencyOrder(delegations.map((one) => ({ id: one.id, depends_on: awaitedBy(one) })));
  if (blocked.length > 0) {
    const msg = `The delegations wait for each other in a cycle: ${cycleIn(blocked).join(' → ')}.`;
    problems.push({ loc: ['delegations'], type: 'cycle', msg });
  }
  return { delegations, problems };
}

function* checkDelegation(
  { id, agent: child, inputs, depends_on: named }: Delegation,
  earlier: readonly Delegation[],
  ids: readonly string[],
  { agent, board, inputs: handed, place }: Assignment<SupervisorAgent>,
): Iterable<ErrorDetail> {
  if (earlier.some((other) => other.id === id)) {
    yield { loc: ['id'], type: 'duplicate_id', msg: `Two delegations have the id "${id}".` };
  }
  const children = childrenOf(place.run.spec, agent).map(({ name }) => name);
  if (!children.includes(child)) {
    const hint = suggest(child, children);
    yield { loc: ['agent'], type: 'unknown_agent', msg: `You have no agent "${child}".`, hint };
  }
  for (const [index, need] of named.entries()) {
    if (ids.includes(need)) continue;
    const msg = `There is no delegation "${need}".`;
    yield { loc: ['depends_on', index], type: 'unknown_dependency', msg, hint: suggest(need, ids) };
  }
  const known = [...Object.keys({ ...board, ...handed }), ...ids.map((other) => `@${other}`)];
  for (const [index, key] of inputs.entries()) {
    if (known.includes(key)) continue;
    const type = key.startsWith('@') ? 'unknown_reference' : 'unknown_key';
    yield { loc: ['inputs', index], type, msg: `There is no input "${key}".`, hint: suggest(key, known) };
  }
}
