import type { State } from '../../core/contracts/program.ts';
import { isObject, type Json, type JsonObject } from '../../core/values/json.ts';
import { readVerdict, type Verdict } from './policy/verdict.ts';
import { dataOf, SELF_REPORTED, type Reply, type Worker } from './reply.ts';

/** With no verdict, a confidence above this approves. */
const APPROVES_ABOVE = { review: 0.6, approve: 0.7 };

export type Replying = { worker: Worker; from: string; decides?: keyof typeof APPROVES_ABOVE };

/** What a model gives, a model that may ask questions, and an agent. */
type Said =
  string | { reply: string; calls: { result: { consulted?: Worker[] } }[] } | { text: string; output: Json };

/** `from` is the node that did the work. */
export function makeReply(state: State, { worker, from, decides }: Replying): Reply {
  const reply: Reply = { ...worker, task: state.task as string, ...bodyOf(state[from] as Said) };
  const read = readVerdict(reply.text);
  if (!decides) return { ...reply, ...selfReported(read.stated) };
  return { ...reply, ...selfReported(read.score), ...decisionOf(reply, read, APPROVES_ABOVE[decides]) };
}

function bodyOf(said: Said): Pick<Reply, 'text' | 'result' | 'consulted'> {
  if (typeof said === 'string') return { text: said };
  if ('text' in said) return { text: said.text, result: said.output };
  const consulted = said.calls.flatMap(({ result }) => result.consulted ?? []);
  return { text: said.reply, ...(consulted.length > 0 && { consulted }) };
}

function selfReported(confidence: number | null): Partial<Reply> {
  return confidence === null ? {} : { confidence, confidence_source: SELF_REPORTED };
}

function decisionOf(
  reply: Reply,
  { verdict, unclear, score, feedback }: Verdict,
  threshold: number,
): JsonObject {
  if (verdict) return { verdict, approved: verdict === 'approve', feedback };
  if (unclear) {
    const warning = `The verdict of "${reply.role}" is not understood, so the work counts as not approved.`;
    return { verdict, approved: false, feedback, warnings: [warning] };
  }
  const data = dataOf(reply);
  if (isObject(data) && typeof data.approved === 'boolean')
    return { verdict, approved: data.approved, feedback: data.feedback ?? feedback };
  const approved = score !== null && score > threshold;
  const reading = approved ? 'its confidence counts as approval' : 'the work counts as not approved';
  return { verdict, approved, feedback, warnings: [`"${reply.role}" gave no verdict, so ${reading}.`] };
}
