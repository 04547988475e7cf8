import { checkTurnNames, type Turn } from '../core/context/turn.ts';
import type { Injection, Slot, Trigger } from '../core/contracts/injection.ts';
import { idSchema } from '../core/contracts/plan.ts';
import { suggest } from '../core/errors/suggest.ts';
import type { Json } from '../core/values/json.ts';
import type { Given, Injectable, Lowering, Test, ToolLike } from './lowering.ts';

/** What a rule or a fact reads: the workflow's state, and where the loop stands. */
export type WithTurn<S> = S & { turn: Turn };

/** Guidance cannot read a tool's result, which would pass for the developer's own words. */
type Guidance<S> = Given<S & { turn: Omit<Turn, 'last_result'> }, string | null>;

/** With none of these, it lands in every round. */
export interface Triggering<S> {
  /** In each round in which this holds. */
  when?: Test<WithTurn<S>> | undefined;
  /** In the round after this tool has returned. */
  after?: string | undefined;
}

export interface Placing {
  slot?: Exclude<Slot, 'tools'> | undefined;
  /** Whether the text is worked out once and put before a cache marker. */
  cache?: boolean | undefined;
}

export interface InjectionOptions<S> extends Triggering<S>, Placing {
  /** Its name in the trace, and in `read_skill`. */
  id?: string | undefined;
  text?: Guidance<S> | undefined;
  tools?: readonly ToolLike[] | undefined;
  /** Lists it in `read_skill` with this description, and holds it back until the model reads it. */
  onDemand?: string | undefined;
}

export interface SkillOptions extends Placing {
  tools?: readonly ToolLike[] | undefined;
  /** Active from the first round, with no call to `read_skill`. */
  preload?: boolean | undefined;
}

type Draft<S> = Omit<InjectionOptions<S>, 'text' | 'onDemand'> &
  Pick<Injection<never>, 'flavour'> & {
    description?: string | undefined;
    isRead?: boolean;
    content?: unknown;
    agentSkill?: string;
  };

const SLOTS = ['system', 'messages'];
const OPTIONS = [
  'id',
  'text',
  'body',
  'tools',
  'when',
  'after',
  'slot',
  'cache',
  'description',
  'onDemand',
  'preload',
];

/** The primitive: text for a slot, tools, or both, under one trigger. */
export function injection<S = unknown>({ text, onDemand, ...rest }: InjectionOptions<S>): Injectable<S> {
  const isRead = onDemand !== undefined;
  const flavour = isRead ? 'skill' : rest.when || rest.after ? 'instruction' : 'steering';
  return injectable({ ...rest, flavour, content: text, description: onDemand, isRead });
}

/** Holds in every round: a persona, a tone, a rule of the house. */
export function steering<S = unknown>(
  text: Guidance<S>,
  options: Placing & { id?: string | undefined } = {},
): Injectable<S> {
  return injectable({ ...options, flavour: 'steering', content: text });
}

/** Holds only `when` a rule does, or `after` a tool has returned. */
export function instruction<S = unknown>(
  text: Guidance<S>,
  options: Omit<InjectionOptions<S>, 'text' | 'onDemand'>,
): Injectable<S> {
  return injectable({ ...options, flavour: 'instruction', content: text });
}

/** A model sees its name and description, and gets its body and its tools by reading it. */
export function skill<S = unknown>(
  name: string,
  { body, preload, ...rest }: SkillOptions & { description: string; body?: Guidance<S> | undefined },
): Injectable<S> {
  return injectable({ ...rest, id: name, flavour: 'skill', content: body, isRead: !preload });
}

/** One of the fabric's Agent Skills, which brings its own description and body. */
export function agentSkill(name: string, { preload, ...rest }: SkillOptions = {}): Injectable {
  return injectable({ ...rest, id: name, flavour: 'skill', agentSkill: name, isRead: !preload });
}

/** Data that an answer may quote, or cite as `{{name.result…}}`. */
export function fact<S = unknown>(
  name: string,
  value: Given<WithTurn<S>, Json>,
  options: Placing & Triggering<S> & { description?: string | undefined } = {},
): Injectable<S> {
  return injectable({ ...options, id: name, flavour: 'fact', content: value });
}

function injectable<S>(draft: Draft<S>): Injectable<S> {
  const { flavour, id = flavour, description, content, agentSkill, tools, when, after } = draft;
  const isFixed = typeof content !== 'function' && when === undefined && after === undefined;
  return {
    lower(lowering) {
      for (const problem of problemsOf(draft)) lowering.problem(...problem);
      return {
        id,
        flavour,
        ...(description && { description }),
        slot: draft.slot ?? (after === undefined ? 'system' : 'messages'),
        trigger: triggerOf(draft, lowering.at('when')),
        cache: draft.cache ?? isFixed,
        ...(content !== undefined && { content: lowering.at('content').formula(content) }),
        ...(agentSkill !== undefined && { content: { agent_skill: agentSkill } }),
        ...(tools && { tools: tools.map((tool, index) => lowering.at('tools', index).tool(tool)) }),
      };
    },
  };
}

function triggerOf<S>({ when, after, isRead }: Draft<S>, lowering: Lowering): Trigger {
  if (isRead) return { on: 'read_skill' };
  if (after !== undefined) return { on: 'tool_return', tool: after };
  if (when === undefined) return { on: 'always' };
  const condition = lowering.condition(when);
  if (!('call' in condition))
    for (const { type, msg, hint } of checkTurnNames(condition)) lowering.problem(type, msg, hint);
  return { on: 'rule', when: condition };
}

function* problemsOf<S>(draft: Draft<S>): Iterable<Parameters<Lowering['problem']>> {
  const {
    id = '',
    flavour,
    slot,
    when,
    after,
    isRead,
    description,
    content,
    agentSkill,
    tools,
    cache,
    ...rest
  } = draft;
  // A misspelt trigger would otherwise land in every round.
  for (const key of Object.keys(rest))
    yield [
      'extra_forbidden',
      `This ${flavour} has no option "${key}".`,
      suggest(
        key,
        OPTIONS.filter((name) => name !== key),
      ),
    ];
  const triggers = [when !== undefined, after !== undefined, isRead].filter(Boolean).length;
  if (triggers > 1) yield ['conflict', 'It has more than one trigger.', 'A rule can read turn.last_tool.'];
  if (flavour === 'instruction' && triggers === 0)
    yield ['missing', 'An instruction needs "when" or "after".', 'What always holds is steering.'];
  if (content === undefined && agentSkill === undefined && !tools?.length)
    yield ['missing', `This ${flavour} has nothing to give the model.`];
  if (slot !== undefined && !SLOTS.includes(slot))
    yield ['literal_error', `Text cannot land in the slot "${slot}".`, suggest(slot, SLOTS)];
  if (flavour === 'skill' && !/^[^/\n]+$/.test(id))
    yield ['string_pattern_mismatch', 'A skill needs a name, on one line and with no "/".'];
  if (isRead && agentSkill === undefined && !description?.trim())
    yield ['missing', 'A skill needs a description, which is all that a model has to choose it by.'];
  if (flavour === 'fact' && !idSchema.safeParse(id).success) {
    const hint = 'Use lower-case letters, digits and "_", starting with a letter.';
    yield ['string_pattern_mismatch', `No reference could name the fact "${id}".`, hint];
  }
}
