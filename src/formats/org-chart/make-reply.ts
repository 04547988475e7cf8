import type { State } from '../../core/contracts/program.ts';
import { isObject, type Json, type JsonObject } from '../../core/values/json.ts';
import { readVerdict, type Verdict } from './policy/verdict.ts';
import { dataOf, SELF_REPORTED, type Reply, type Worker } from './reply.ts';

/** With no verdict, a confidence above this approves. */
const APPROVES_ABOVE = { review: 0.6, approve: 0.7 };

export type Replying = { worker: Worker; from: string; decides?: keyof typeof APPROVES_ABOVE };

/** `from` is the node that did the work: a model's, which gives text, or an agent's. */
export function makeReply(state: State, { worker, from, decides }: Replying): Reply {
  const said = state[from] as string | { text: string; output: Json };
  const body = typeof said === 'string' ? { text: said } : { text: said.text, result: said.output };
  const reply: Reply = { ...worker, task: state.task as string, ...body };
  const read = readVerdict(reply.text);
  if (!decides) return { ...reply, ...selfReported(read.stated) };
  return { ...reply, ...selfReported(read.score), ...decisionOf(reply, read, APPROVES_ABOVE[decides]) };
}

function selfReported(confidence: number | null): Partial<Reply> {
  return confidence === null ? {} : { confidence, confidence_source: SELF_REPORTED };
}

function decisionOf(reply: Reply, { verdict, score, feedback }: Verdict, threshold: number): JsonObject {
  if (verdict) return { verdict, approved: verdict === 'approve', feedback };
  const data = dataOf(reply);
  if (isObject(data) && typeof data.approved === 'boolean')
    return { verdict, approved: data.approved, feedback: data.feedback ?? feedback };
  const approved = score !== null && score > threshold;
  const reading = approved ? 'its confidence counts as approval' : 'the work counts as not approved';
  return { verdict, approved, feedback, warnings: [`"${reply.role}" gave no verdict, so ${reading}.`] };
}
