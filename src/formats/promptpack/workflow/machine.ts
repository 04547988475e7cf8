import { own, type Json, type JsonObject } from '../../../core/values/json.ts';

/** A state that an event may lead to. */
export type Target = { state: string; max_visits?: number; transient?: true };

/** An event's own target, and then the one that stands in when that has had all its visits. */
export type Route = [Target] | [Target, Target];

/** What the machine needs to know of the state that it is in. */
export type Rules = {
  /** By event. Empty for a terminal state. */
  routes: Record<string, Route>;
  /** The artifacts that are appended to. */
  append: string[];
  max_total_visits?: number;
  max_turns: number;
};

/** What a turn and the caller brought about. */
export type Happened = {
  reply: Json;
  /** Those of the pack's own tools. */
  calls: Json[];
  writes: { name: string; value: Json }[];
  event?: string | undefined;
  context?: string | undefined;
  /** The user's next message. */
  message?: string | undefined;
};

export type Limit =
  | { name: 'max_total_visits' | 'max_turns'; limit: number }
  | { name: 'max_visits'; limit: number; state: string };

/** Where a turn left the workflow. A trace shows the first fields, so they come in order of interest. */
export type Position = {
  /** These two are set when the turn ended in a transition. */
  from?: string;
  event?: string;
  state: string;
  /** The event's own target, if it had had all its visits. */
  instead_of?: string;
  artifacts: JsonObject;
  visits: Record<string, number>;
  context: string;
  reply: Json;
  calls: Json[];
  message?: string;
  /** Whether the conversation starts afresh. */
  reset?: true;
  status: 'running' | 'done' | 'stopped';
  /** What stopped it. */
  spent?: Limit;
};

export function startAt(state: string): Position {
  return {
    state,
    artifacts: {},
    visits: { [state]: 1 },
    context: '',
    reply: null,
    calls: [],
    status: 'running',
  };
}

/** The position after the turn numbered `turn`, from 1. */
export function advance(before: Position, happened: Happened, rules: Rules, turn: number): Position {
  const { reply, calls, event, message } = happened;
  const stayed: Position = {
    state: before.state,
    artifacts: written(before.artifacts, happened.writes, rules.append),
    visits: before.visits,
    context: before.context,
    reply,
    calls,
    ...(message !== undefined && { message }),
    status: 'running',
  };
  if (Object.keys(rules.routes).length === 0) return { ...stayed, status: 'done' };
  if (turn >= rules.max_turns) return stopped(stayed, { name: 'max_turns', limit: rules.max_turns });
  return event === undefined ? stayed : fire(stayed, event, happened.context ?? '', rules);
}

function fire(stayed: Position, event: string, context: string, rules: Rules): Position {
  const { state: from, visits, ...kept } = stayed;
  const { routes, max_total_visits: limit = Infinity } = rules;
  const total = Object.values(visits).reduce((sum, count) => sum + count, 0);
  if (total >= limit) return stopped(stayed, { name: 'max_total_visits', limit });

  const visitsTo = ({ state }: Target): number => own(visits, state) ?? 0;
  const route = own(routes, event)!;
  const target = route.find((one) => visitsTo(one) < (one.max_visits ?? Infinity));
  if (!target) {
    const full = route.at(-1)!;
    return stopped(stayed, { name: 'max_visits', limit: full.max_visits!, state: full.state });
  }
  return {
    from,
    event,
    state: target.state,
    ...(target !== route[0] && { instead_of: route[0].state }),
    ...kept,
    visits: { ...visits, [target.state]: visitsTo(target) + 1 },
    context,
    ...(target.transient && { reset: true }),
  };
}

function stopped(position: Position, spent: Limit): Position {
  return { ...position, status: 'stopped', spent };
}

export function written(artifacts: JsonObject, writes: Happened['writes'], append: string[]): JsonObject {
  const values = new Map(Object.entries(artifacts));
  for (const { name, value } of writes)
    values.set(name, append.includes(name) ? asText(values.get(name) ?? '') + asEntry(value) : value);
  return Object.fromEntries(values);
}

/** JSON values get a line each, since nothing else would keep them apart. */
function asEntry(value: Json): string {
  return typeof value === 'string' ? value : `${JSON.stringify(value)}\n`;
}

export function asText(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
