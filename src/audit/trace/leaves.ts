import type { EffectEntry } from '../../adapters/store/journal-format.ts';
import type { Plan } from '../../core/contracts/plan.ts';
import { count } from '../../core/grounding/count.ts';
import type { ModelCall } from './calls.ts';
import { describeRecall, describeRemember, describeSearch } from './memory.ts';
import type { Leaf } from './nodes.ts';

/** What an effect adds to the tree. Bookkeeping, such as a look at the clock, adds nothing. */
export function leafOf(entry: EffectEntry, calls: ReadonlyMap<string, ModelCall>): Leaf | undefined {
  const timed = { at: entry.at, ms: entry.ms };
  const failure = 'error' in entry.outcome ? { error: entry.outcome.error } : undefined;
  const event = (text: string): Extract<Leaf, { kind: 'event' }> => ({
    kind: 'event',
    text,
    ...timed,
    ...failure,
  });
  switch (entry.kind) {
    case 'load': {
      const { name, file } = entry.request;
      const rows = 'value' in entry.outcome ? entry.outcome.value.handle.profile.rows : undefined;
      const size = rows === undefined ? {} : { rows };
      return { kind: 'input', name, file, ...size, cached: entry.cached ?? false, ...timed, ...failure };
    }
    case 'model':
      return { ...callLeaf(calls.get(entry.path)!), ...timed };
    case 'check':
      return failure ? event('check the plan') : planOf(entry);
    case 'rules': {
      if ('error' in entry.outcome) return event('plan by rules');
      const { rules, decision } = entry.outcome.value;
      return 'cannot' in decision ? event(`${rules} declined: ${decision.cannot}`) : undefined;
    }
    case 'function':
      return event(`call the ${entry.request.remote ? 'remote agent' : 'function'} ${entry.request.name}`);
    case 'read':
      return event('read from outside the run');
    case 'reference':
      return event(`look up ${entry.request.name} of ${entry.request.skill}`);
    case 'sleep':
      return event('wait');
    case 'admit':
      return failure && event('start');
    case 'compute':
      return failure && event('compute');
    case 'evaluate':
      return failure && event("run the workflow's own code");
    case 'tool':
      return failure && event(`call ${entry.request.name}`);
    case 'answer': {
      const status = failure ? 'failed' : 'answered';
      const ending = 'value' in entry.outcome ? { answer: entry.outcome.value } : failure;
      return { kind: 'question', question: entry.request, status, ...timed, ...ending };
    }
    case 'gate': {
      const { model, attempt, action, reason } = entry.request;
      return event(`gate on attempt ${attempt} (${model}): ${action} (${reason})`);
    }
    case 'inject':
      return { kind: 'context', ...entry.request };
    case 'embed': {
      const embedding = event(`embed ${count(entry.request.input.length, 'text')} (${entry.request.model})`);
      const ending = 'value' in entry.outcome ? entry.outcome.value : entry.outcome;
      return 'error' in ending ? { ...embedding, error: ending.error } : embedding;
    }
    case 'recall':
      return event(describeRecall(entry));
    case 'search':
      return event(describeSearch(entry));
    case 'remember':
      return event(describeRemember(entry));
    default:
      return undefined;
  }
}

function callLeaf(call: ModelCall): Leaf {
  const { number, purpose, model, status, problems, usage, error, reply, sent_again_to, tool_errors } = call;
  return {
    kind: 'call',
    number,
    purpose,
    model,
    status,
    problems,
    ...(usage && { usage }),
    ...(error && { error }),
    ...(reply?.tool_calls.length && { tool_calls: reply.tool_calls }),
    ...(sent_again_to && { sent_again_to }),
    ...(tool_errors && { tool_errors }),
  };
}

/** A model's faulty plan, and its repair of a step, are shown with the call that wrote them. */
function planOf({ request, outcome, at, ms }: EffectEntry<'check'>): Leaf | undefined {
  if ('error' in outcome || request.earlier) return undefined;
  const problems = outcome.value;
  if (problems.length === 0)
    return { kind: 'plan', status: 'accepted', plan: request.plan as unknown as Plan, at, ms };
  return request.model_written ? undefined : { kind: 'plan', status: 'rejected', problems, at, ms };
}
