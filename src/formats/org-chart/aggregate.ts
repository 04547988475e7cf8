import { firstDifference, isList, isObject, type Json, type JsonObject } from '../../core/values/json.ts';
import { readVerdict } from './policy/verdict.ts';
import { dataOf, fieldAt, isReply, type Reply } from './reply.ts';
import type { Method } from './schema.ts';

const COMBINERS: Record<Method, (items: readonly Json[]) => Json> = {
  consensus: (items) => commonest(items).item,
  majority(items) {
    const { item, votes } = commonest(items);
    return votes > items.length / 2 ? item : null;
  },
  merge(items) {
    if (items.every(isReply)) return mergeReplies(items);
    return items.every(isObject) ? merged(items) : items;
  },
  best: (items) => items.reduce((best, item) => (confidenceOf(item) > confidenceOf(best) ? item : best)),
  all: (items) => items,
};

/** Anything but a list of results passes through. */
export function aggregate(method: Method, value: Json): Json {
  return isList(value) && value.length > 0 ? COMBINERS[method](value) : value;
}

export const NO_MAJORITY = 'There was no majority: no answer had more than half of the votes.';

export function isSplit(votes: Json | undefined): boolean {
  return isList(votes) && votes.length > 0 && commonest(votes).votes <= votes.length / 2;
}

function commonest(items: readonly Json[]): { item: Json; votes: number } {
  const ballots = items.map(ballotOf);
  const votes = ballots.map((one) => ballots.filter((other) => !firstDifference(one, other)).length);
  const most = Math.max(...votes);
  return { item: items[votes.indexOf(most)]!, votes: most };
}

/** Replies agree by what they say, whoever said it and however surely. */
function ballotOf(item: Json): Json {
  if (isList(item)) return item.map(ballotOf);
  if (!isReply(item)) return item;
  if (typeof item.approved === 'boolean') return { approved: item.approved };
  const { verdict, feedback } = readVerdict(item.text);
  return verdict ? { approved: verdict === 'approve' } : (dataOf(item) ?? feedback);
}

function confidenceOf(item: Json): number {
  const confidence = fieldAt(item, ['confidence']);
  return typeof confidence === 'number' ? confidence : 0;
}

function merged(items: readonly JsonObject[]): JsonObject {
  return Object.fromEntries(items.flatMap((item) => Object.entries(item)));
}

/** Every reply has the same keys, so with later keys winning only the last would be left. */
function mergeReplies(replies: readonly (Reply & JsonObject)[]): Json {
  const distinct = (key: string): string => [...new Set(replies.map((reply) => reply[key]))].join(', ');
  const data = replies.map(dataOf).filter(isObject);
  const decisions = replies.filter(({ approved }) => typeof approved === 'boolean');
  const [doubter] = replies
    .filter(({ confidence }) => typeof confidence === 'number')
    .sort((a, b) => a.confidence! - b.confidence!);
  return {
    role: distinct('role'),
    instance: distinct('instance'),
    agent: distinct('agent'),
    task: '',
    text: replies.map(({ text }) => text).join('\n\n'),
    feedback: replies.map(({ text }) => readVerdict(text).feedback).join('\n\n'),
    ...(data.length > 0 && { result: merged(data) }),
    ...(decisions.length > 0 && { approved: decisions.every(({ approved }) => approved) }),
    ...(doubter && { confidence: doubter.confidence!, confidence_source: doubter.confidence_source ?? null }),
  };
}
