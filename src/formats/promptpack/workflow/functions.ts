import { readJsonReply } from '../../../core/agents/reply-json.ts';
import type { PureFunction, State } from '../../../core/contracts/program.ts';
import { FabricError } from '../../../core/errors/fabric-error.ts';
import { valueAt, type Json, type JsonObject } from '../../../core/values/json.ts';
import { questionFor, readAnswer, type Awaited } from './caller.ts';
import { conversationAfter, latestMessage } from './conversation.ts';
import { advance, asText, startAt, written } from './machine.ts';
import type { Happened, Limit, Position, Rules } from './machine.ts';
import { SET_ARTIFACT, TRANSITION } from './tools.ts';

/** The names in scope that these functions read. A prefix keeps those that a composition's steps could hide. */
export const NAMES = {
  opening: 'workflow_opening',
  turns: 'workflow_turns',
  position: 'workflow_position',
  loop: 'workflow',
  work: 'turn',
  answer: 'caller',
} as const;

const MAX_JSON_DEPTH = 64;

/** What the functions are told of a state. */
export type Given = Rules & { awaits: string[]; composes?: true };

type Turn = { reply: Json; calls: { tool: string; result: JsonObject }[] };

/** A run's result. */
type Output = {
  state: string;
  reply: Json;
  calls: Json[];
  artifacts: JsonObject;
  transitions: { from: string; event: string; to: string; instead_of?: string; artifacts: JsonObject }[];
};

function positionIn(state: State): Position {
  return state.previous as Position;
}

function awaitedIn(state: State, { awaits }: Given): Awaited {
  return { state: positionIn(state).state, events: awaits };
}

function workOf(state: State, given: Given): Happened {
  const work = state[NAMES.work]!;
  if (given.composes)
    return { reply: work, calls: [], writes: [], event: eventIn(work, given.awaits), context: asText(work) };
  const { reply, calls } = work as Turn;
  const made = (name: string): JsonObject[] =>
    calls.flatMap(({ tool, result }) => (tool === name ? [result] : []));
  const { event, context } = (made(TRANSITION)[0] ?? {}) as Partial<Happened>;
  const others = calls.filter(({ tool }) => tool !== TRANSITION && tool !== SET_ARTIFACT);
  return { reply, calls: others, writes: made(SET_ARTIFACT) as Happened['writes'], event, context };
}

/** The event that a composition's output names. If it names none, a state's only event. */
function eventIn(output: Json, events: readonly string[]): string | undefined {
  const field = valueAt(typeof output === 'string' ? objectIn(output) : output, ['event']);
  const named = field === undefined ? output : field;
  const event = events.find((name) => typeof named === 'string' && name === named.trim());
  return event ?? (field === undefined && events.length === 1 ? events[0] : undefined);
}

function objectIn(text: string): Json {
  const read = readJsonReply({ text, tool_calls: [], finish_reason: null }, MAX_JSON_DEPTH);
  return 'value' in read ? read.value : null;
}

function conversation(state: State, part: Json): Json {
  const [opening, turns] = [asText(state[NAMES.opening]!), state[NAMES.turns] as Position[]];
  if (part === 'latest') return latestMessage(opening, turns);
  const messages = conversationAfter(opening, turns);
  return part === 'history' ? messages.slice(0, -1) : messages.at(-1)!.content;
}

/** What the caller is asked and shown, unless the work chose an event. */
function pause(state: State, given: Given): Json {
  const { reply, event, writes } = workOf(state, given);
  if (event !== undefined) return { waits: false };
  const awaited = awaitedIn(state, given);
  const artifacts = written(positionIn(state).artifacts, writes, given.append);
  return {
    waits: true,
    text: questionFor(awaited, asText(reply ?? '')),
    details: { ...awaited, reply, artifacts },
  };
}

function transition(state: State, given: Given): Position {
  const answer = state[NAMES.answer] ?? null;
  const answered = answer === null ? {} : readAnswer(answer, awaitedIn(state, given));
  const happened = { ...workOf(state, given), ...answered };
  return advance(positionIn(state), happened, given, (state.index as number) + 1);
}

function stop(state: State): never {
  const spent = positionIn(state).spent!;
  throw FabricError.of('budget', { type: 'budget_exceeded', ...describeLimit(spent) });
}

function describeLimit(spent: Limit): { loc: string[]; msg: string; hint: string } {
  const { name, limit } = spent;
  if (spent.name === 'max_visits') {
    return {
      loc: ['workflow', 'states', spent.state, name],
      msg: `The state "${spent.state}" has had its max_visits = ${limit}.`,
      hint: 'Raise it, or name a state with visits left in on_max_visits. An entry is redirected only once.',
    };
  }
  return {
    loc: ['workflow', 'engine', 'budget', 'max_total_visits'],
    msg:
      name === 'max_turns'
        ? `The workflow has had ${limit} turns.`
        : `The budget ${name} = ${limit} is spent.`,
    hint: 'Raise workflow.engine.budget.max_total_visits in the pack.',
  };
}

/** Every turn, with the message that came before it, for evals to score. The last hands on the artifacts. */
function session(state: State): Json {
  const turns = state[NAMES.loop] as Position[];
  const messages = [state[NAMES.opening], ...turns.map(({ message }) => message)];
  const kept = Object.entries(turns.at(-1)?.artifacts ?? {}).map(([artifact, value]) => ({
    artifact,
    value,
  }));
  return turns.map(({ reply, calls }, index) => ({
    message: messages[index] ?? null,
    reply,
    calls,
    ...(index === turns.length - 1 && kept.length > 0 && { handed_on: kept }),
  }));
}

function output(state: State, entry: Json): Output {
  const turns = state[NAMES.loop] as Position[];
  const last = turns.at(-1) ?? startAt(entry as string);
  return {
    state: last.state,
    reply: turns.findLast(({ reply }) => reply !== '')?.reply ?? '',
    calls: turns.flatMap(({ calls }) => calls),
    artifacts: last.artifacts,
    transitions: turns.flatMap(({ from, event, state: to, instead_of: full, artifacts }) =>
      from === undefined
        ? []
        : { from, event: event!, to, ...(full !== undefined && { instead_of: full }), artifacts },
    ),
  };
}

export const workflowFunctions = {
  'promptpack.workflow.conversation': conversation,
  'promptpack.workflow.pause': (state, given) => pause(state, given as Given),
  'promptpack.workflow.transition': (state, given) => transition(state, given as Given),
  'promptpack.workflow.stop': stop,
  'promptpack.workflow.session': session,
  'promptpack.workflow.output': output,
} satisfies Record<string, PureFunction>;
