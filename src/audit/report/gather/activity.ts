import type { EffectEntry } from '../../../adapters/store/journal-format.ts';
import { describeError } from '../../../core/errors/fabric-error.ts';
import type { RunRecord } from '../../record/open.ts';
import { ancestorsOf, frameOf, lastName } from '../../record/paths.ts';
import type { Lane, ModelCall, Repair } from '../model.ts';
import { withToolCalls } from '../wording.ts';
import type { Scope } from './scope.ts';

const WORK = new Set([
  'load',
  'compute',
  'read',
  'function',
  'rules',
  'tool',
  'evaluate',
  'recall',
  'search',
]);

type Call = EffectEntry<'model'>;

export function activityOf(scope: Scope): { calls: ModelCall[]; repairs: Repair[]; timeline: Lane[] } {
  const { calls, repairs, refused } = exchangesOf(scope.record);
  return {
    calls: calls.sort((a, b) => a.at - b.at).map((call) => describeCall(call, refused.has(call))),
    repairs,
    timeline: lanesOf(scope, refused),
  };
}

/** A verdict is on the latest reply in its own place. */
function exchangesOf({ journal }: RunRecord): {
  calls: Call[];
  repairs: Repair[];
  refused: Set<EffectEntry>;
} {
  const calls: Call[] = [];
  const repairs: Repair[] = [];
  const refused = new Set<EffectEntry>();
  const latest = new Map<string, Call>();
  for (const effect of journal.effects.values()) {
    if (effect.kind === 'model') {
      calls.push(effect);
      latest.set(frameOf(effect), effect);
    }
    if (effect.kind !== 'verdict' || 'error' in effect.outcome || effect.outcome.value.length === 0) continue;
    const call = latest.get(frameOf(effect));
    if (call) refused.add(call);
    repairs.push({
      path: (call ?? effect).path,
      reply: call ? replyOf(call) : null,
      problems: effect.outcome.value,
    });
  }
  return { calls, repairs, refused };
}

function describeCall(call: Call, isRefused: boolean): ModelCall {
  const { path, ms, request, outcome } = call;
  const hasReply = 'value' in outcome && 'reply' in outcome.value;
  return {
    path,
    model: request.model,
    ms,
    verdict: isRefused ? 'refused' : hasReply ? 'answered' : 'failed',
    messages: request.messages,
    reply: replyOf(call),
    usage: 'value' in outcome ? outcome.value.usage : null,
  };
}

function replyOf({ outcome }: Call): string {
  if ('error' in outcome) return describeError(outcome.error);
  if ('error' in outcome.value) return describeError(outcome.value.error);
  const { text, tool_calls: toolCalls } = outcome.value.reply;
  return withToolCalls(text, toolCalls);
}

/** A lane for each agent, after one for what the run did outside any. */
function lanesOf({ record, findings }: Scope, refused: ReadonlySet<EffectEntry>): Lane[] {
  const outside: Lane = {
    name: 'run',
    depth: 0,
    detail: findings.agents.length > 0 ? 'outside any agent' : '',
    instruction: '',
    spans: [],
  };
  const lanes = new Map<string, Lane>();
  for (const { path, agent, kind, status, instruction } of findings.agents) {
    const name = lastName(path);
    lanes.set(path, {
      name,
      depth: ancestorsOf(path).filter((outer) => lanes.has(outer)).length,
      detail: [name !== agent && agent, kind, record.outcome && status !== 'ok' && status]
        .filter(Boolean)
        .join(' · '),
      instruction: instruction === record.journal.start.request.question ? '' : instruction,
      spans: [],
    });
  }
  for (const effect of record.journal.effects.values()) {
    if (effect.kind !== 'model' && !WORK.has(effect.kind)) continue;
    const owner = frameOf(effect);
    const lane = [owner, ...ancestorsOf(owner)].map((path) => lanes.get(path)).find(Boolean) ?? outside;
    const kind = effect.kind !== 'model' ? 'code' : refused.has(effect) ? 'refused' : 'model';
    lane.spans.push({ kind, label: effect.path, at: effect.at, ms: effect.ms });
  }
  return [...(outside.spans.length > 0 ? [outside] : []), ...lanes.values()];
}
