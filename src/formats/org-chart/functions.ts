import type { PureFunction, State } from '../../core/contracts/program.ts';
import { isList, isObject, type Json } from '../../core/values/json.ts';
import { aggregate, isSplit, NO_MAJORITY } from './aggregate.ts';
import type { Operand } from './condition.ts';
import { makeReply } from './make-reply.ts';
import { POLICY_FUNCTIONS } from './policy/functions.ts';
import { missing, resolve } from './references.ts';
import { asText, isReply } from './reply.ts';
import { meanConfidence, repliesSoFar, sumUp } from './result.ts';
import type { Method } from './schema.ts';

/** A template, or the result of the node with that id. */
export type Part = { template: Json } | { node: string };

function message(state: State, parts: Part[]): string {
  const values = parts.map((part) => ('node' in part ? state[part.node] : resolve(part.template, state)));
  return values.map(asText).filter(Boolean).join('\n\n') || '(The task is empty.)';
}

/** A role's standing instructions, with the inputs that no step would otherwise show it. */
function brief(
  { payload = null }: State,
  { text, inputs }: { text: string; inputs: string[] | null },
): string {
  const fields =
    isObject(payload) && Object.entries(payload).filter(([key]) => inputs?.includes(key) ?? true);
  const given = fields ? fields.length > 0 && JSON.stringify(Object.fromEntries(fields)) : asText(payload);
  return given ? `${text}\n\nThe team was given this input:\n${given}` : text;
}

function history(state: State, instance: string): Json {
  return repliesSoFar(state)
    .filter((reply) => reply.instance === instance && reply.text)
    .flatMap(({ task, text }) => [
      { role: 'user', content: task },
      { role: 'assistant', content: text },
    ]);
}

function operand(state: State, { template, truth }: Operand): Json {
  const value = resolve(template, state);
  if (truth) return Boolean(value);
  return typeof value === 'object' && value !== null ? asText(value) : value;
}

function bestInstance(state: State, instances: string[]): string {
  const replies = repliesSoFar(state);
  const scores = instances.map(
    (one) => meanConfidence(replies.filter(({ instance }) => instance === one)) ?? 0,
  );
  return instances[scores.indexOf(Math.max(...scores))]!;
}

function marked(value: Json): Json {
  if (isList(value)) return value.map(marked);
  return isReply(value) ? { ...value, aggregated: true } : value;
}

/** Each takes what the lowering wrote in `with`. Stored runs call them by these names. */
const OWN: Record<string, (state: State, given: never) => unknown> = {
  'org-chart.message': message,
  'org-chart.brief': brief,
  'org-chart.history': history,
  'org-chart.reply': makeReply,
  'org-chart.operand': operand,
  'org-chart.missing': (state, paths: string[]) => ({ warnings: missing(state, paths) }),
  'org-chart.best': bestInstance,
  'org-chart.aggregate': (state, { method, of }: { method: Method; of: string }) =>
    marked(aggregate(method, state[of] ?? null)),
  'org-chart.split': (state, of: string) => ({ warnings: isSplit(state[of]) ? [NO_MAJORITY] : [] }),
  'org-chart.result': sumUp,
};

export const FUNCTIONS = { ...(OWN as Record<string, PureFunction>), ...POLICY_FUNCTIONS };
