import { jsonOrNothing } from '../../core/values/json-or-text.ts';
import { isList, isObject, own, type Json, type JsonObject, type Key } from '../../core/values/json.ts';

/** Who handled a message. */
export type Worker = {
  role: string;
  /** Such as `engineer-2`. */
  instance: string;
  /** The fabric's agent, or `model` for a model with the role's description. */
  agent: string;
};

/** What a role gave for one message. */
export type Reply = Worker & {
  task: string;
  text: string;
  /** An agent's output. */
  result?: Json;
  confidence?: number;
  /** `self-reported`, or what checked the work. */
  confidence_source?: string;
  /** Others who worked on it, as when it was checked or escalated. */
  consulted?: Worker[];
  /** Repeated in the run's result. */
  warnings?: string[];
};

export const SELF_REPORTED = 'self-reported';

const ALIASES = new Map([
  ['content', 'text'],
  ['summary', 'text'],
  ['agentId', 'instance'],
  ['threadId', 'instance'],
]);

export function isReply(value: Json | undefined): value is Reply & JsonObject {
  return (
    isObject(value) && ['role', 'instance', 'agent', 'text'].every((key) => typeof value[key] === 'string')
  );
}

export function workerIn({ role, instance, agent }: Worker): Worker {
  return { role, instance, agent };
}

export function* repliesIn(value: Json | undefined): Iterable<Reply> {
  if (isReply(value)) yield value;
  else if (isList(value)) for (const item of value) yield* repliesIn(item);
}

/** An agent's output, else the JSON that the text is or holds in a fence. */
export function dataOf({ result, text }: Reply): Json | undefined {
  if (result !== undefined) return result;
  const bare = text.replace(/^(?:confidence|verdict):.*$/gim, '');
  const whole = jsonOrNothing(bare);
  return whole === undefined ? jsonOrNothing(text.split('```')[1]?.replace(/^json/i, '') ?? '') : whole;
}

/** Like `valueAt`, but it knows `length`, a reply's other names, and the fields of a reply in JSON. */
export function fieldAt(root: Json | undefined, keys: readonly Key[]): Json | undefined {
  return keys.reduce<Json | undefined>((value, key) => fieldOf(value, String(key)), root);
}

function fieldOf(value: Json | undefined, key: string): Json | undefined {
  if (key === 'length' && (isList(value) || typeof value === 'string')) return value.length;
  if (isList(value)) return /^\d+$/.test(key) ? value[Number(key)] : undefined;
  if (!isObject(value)) return undefined;
  const found = own(value, key);
  if (found !== undefined || !isReply(value)) return found;
  const data = dataOf(value);
  if (key === 'result') return data ?? value.text;
  return fieldOf(data, key) ?? own(value, ALIASES.get(key) ?? key);
}

/** A value as a role is shown it: a reply keeps what was said, without the task and the bookkeeping. */
function shown(value: Json): Json {
  if (isList(value)) return value.map(shown);
  if (!isObject(value)) return value;
  const kept = ['role', 'text', 'verdict', 'approved', 'confidence'];
  const entries = Object.entries(value).filter(([key]) => !isReply(value) || kept.includes(key));
  return Object.fromEntries(entries.map(([key, item]) => [key, shown(item)]));
}

export function asText(value: Json | undefined): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'string' ? value : JSON.stringify(shown(value));
}
