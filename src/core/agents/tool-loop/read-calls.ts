import type { ModelReply, ToolCall } from '../../contracts/model.ts';
import type { ErrorDetail } from '../../errors/fabric-error.ts';
import { suggest } from '../../errors/suggest.ts';
import { isObject, type JsonObject } from '../../values/json.ts';
import { jsonOrNothing } from '../../values/json-or-text.ts';
import { clip } from '../prompts/layout.ts';
import { readBracketed } from '../reply-json-syntax.ts';
import { wasCutOff } from '../reply-json.ts';

const MAX_QUOTED_CHARS = 200;

type Problem = Omit<ErrorDetail, 'loc'>;

export type ReadCall = {
  /** The call as it goes back to the endpoint, which may refuse a repeated id or broken JSON. */
  echo: ToolCall;
} & ({ args: JsonObject } | { problem: Problem });

export interface CallRules {
  round: number;
  offered: readonly string[];
  maxCalls: number;
  maxDepth: number;
}

/** Each of a reply's calls, with its arguments or with why it cannot be made. */
export function readCalls(reply: ModelReply, rules: CallRules): ReadCall[] {
  const ids = new Set<string>();
  const given = new Set(reply.tool_calls.map(({ id }) => id));
  return reply.tool_calls.map((call, index) => {
    const isTaken = ids.has(call.id);
    const id =
      call.id && !isTaken
        ? call.id
        : spareId(rules.round, index, (spare) => given.has(spare) || ids.has(spare));
    ids.add(id);
    const read = readArguments(call.arguments, reply, rules.maxDepth);
    const echo = { id, name: call.name, arguments: ('args' in read && call.arguments.trim()) || '{}' };
    const problem = isTaken ? repeatedId(call.id) : refusalOf(call, index, rules);
    return problem ? { echo, problem } : { echo, ...read };
  });
}

/** Some endpoints demand nine letters or digits. */
function spareId(round: number, index: number, isTaken: (id: string) => boolean): string {
  for (let number = index; ; number++) {
    const id = `r${round.toString(36).padStart(3, '0')}c${number.toString(36).padStart(4, '0')}`;
    if (!isTaken(id)) return id;
  }
}

function repeatedId(id: string): Problem {
  const msg = `Another call has the id ${JSON.stringify(id)}, so this one was not made.`;
  return { type: 'duplicate_id', msg, hint: 'Call it again if you still need it.' };
}

function refusalOf({ name }: ToolCall, index: number, { offered, maxCalls }: CallRules): Problem | undefined {
  if (index >= maxCalls) {
    const msg = `One reply may make at most ${maxCalls} calls, so this one was not made.`;
    return { type: 'too_many_calls', msg, hint: 'Call it again if you still need it.' };
  }
  if (offered.includes(name)) return undefined;
  const msg = `No tool ${JSON.stringify(clip(name, MAX_QUOTED_CHARS))} is on offer.`;
  return { type: 'unknown_tool', msg, hint: suggest(name, offered) ?? 'Reply without tools.' };
}

function readArguments(
  written: string,
  reply: ModelReply,
  maxDepth: number,
): { args: JsonObject } | { problem: Problem } {
  const text = written.trim();
  // Models write nothing for a tool that takes nothing.
  if (!text && !wasCutOff(reply)) return { args: {} };
  const hint = 'Call it again, with one JSON object.';
  const args = jsonOrNothing(text);
  if (args === undefined) {
    if (wasCutOff(reply))
      return { problem: { type: 'truncated', msg: 'The arguments were cut off.', hint: 'Write less.' } };
    const msg = `The arguments ${clip(text, MAX_QUOTED_CHARS)} are not valid JSON.`;
    return { problem: { type: 'json_decode', msg, hint } };
  }
  if (!isObject(args))
    return { problem: { type: 'dict_type', msg: 'The arguments must be an object.', hint } };
  if (readBracketed(text, 0).depth <= maxDepth) return { args };
  return {
    problem: {
      type: 'too_deep',
      msg: `The arguments nest deeper than ${maxDepth} levels (limits.json_depth).`,
    },
  };
}
