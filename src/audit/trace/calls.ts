import type { EffectEntry } from '../../adapters/store/journal-format.ts';
import type { ModelReply, ModelRequest, ModelUsage } from '../../core/contracts/model.ts';
import type { ErrorDetail, ErrorReport } from '../../core/errors/fabric-error.ts';
import { firstDifference, type Json, type JsonObject } from '../../core/values/json.ts';
import type { RunRecord } from '../record/open.ts';
import { frameOf } from '../record/paths.ts';

/** One request to a model, and what became of its reply. */
export interface ModelCall extends ModelRequest {
  /** From 1, in the journal's order. */
  number: number;
  path: string;
  purpose: string;
  at: number;
  ms: number;
  status: 'accepted' | 'rejected' | 'failed' | 'unjudged';
  /** Why the reply was rejected. */
  problems: ErrorDetail[];
  /** Set when the same messages were sent again, by a gate or after a failure: to which alias. */
  sent_again_to?: string;
  /** What the model was told of those of its tool calls that failed or were not made. */
  tool_errors?: string[];
  usage?: ModelUsage;
  /** The request's body as sent, but for its messages. */
  sent?: JsonObject;
  /** The response's body as received. */
  received?: Json;
  reply?: ModelReply;
  error?: ErrorReport;
}

export function callsOf({ journal }: RunRecord): ModelCall[] {
  const calls: ModelCall[] = [];
  const awaitingVerdict = new Map<string, ModelCall>();
  for (const entry of journal.effects.values()) {
    if (entry.kind === 'model') {
      calls.push(callOf(entry, calls.length + 1));
      const before = awaitingVerdict.get(frameOf(entry));
      if (before) noteSequel(before, calls.at(-1)!);
      awaitingVerdict.set(frameOf(entry), calls.at(-1)!);
    }
    const call = awaitingVerdict.get(frameOf(entry));
    if (call && entry.kind === 'verdict' && 'value' in entry.outcome) {
      call.problems = entry.outcome.value;
      call.status = call.problems.length > 0 ? 'rejected' : 'accepted';
    }
  }
  return calls;
}

/** The next request shows where a call was sent again, and which of its tool calls were refused. */
function noteSequel(call: ModelCall, next: ModelCall): void {
  if (!firstDifference(call.messages, next.messages)) {
    call.sent_again_to = next.model;
    if (call.status === 'unjudged') call.status = 'rejected';
  } else if (call.reply?.tool_calls.length) {
    const errors = next.messages
      .slice(next.messages.findLastIndex(({ role }) => role === 'assistant'))
      .flatMap(({ role, content }) => (role === 'tool' && content.startsWith('Error: ') ? content : []));
    if (errors.length > 0) call.tool_errors = errors;
  }
}

function callOf(entry: EffectEntry<'model'>, number: number): ModelCall {
  const { path, at, ms, request, outcome } = entry;
  const ending = 'value' in outcome ? outcome.value : outcome;
  const purpose = path.slice(frameOf(entry).length + 1).replace(/#\d+$/, '');
  const status = 'error' in ending ? 'failed' : 'unjudged';
  return { number, path, purpose, at, ms, problems: [], ...request, ...ending, status };
}
