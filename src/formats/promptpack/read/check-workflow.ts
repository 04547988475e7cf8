import type { ErrorDetail } from '../../../core/errors/fabric-error.ts';
import { own } from '../../../core/values/json.ts';
import type { Pack, State, Workflow } from '../schema.ts';
import { cyclesAmong } from './cycles.ts';
import type { Declared } from './declared.ts';
import { mustName, Place } from './place.ts';

export function* checkWorkflow(pack: Place, declared: Declared): Iterable<ErrorDetail> {
  yield* mustName(pack.at('workflow', 'entry'), 'state', declared.states);
  for (const state of pack.at('workflow', 'states').fields()) {
    yield* mustName(state.at('prompt_task'), 'prompt', declared.prompts);
    yield* mustName(state.at('composition'), 'composition', declared.compositions);
    for (const target of [...state.at('on_event').fields(), state.at('on_max_visits')]) {
      yield* mustName(target, 'state', declared.states);
    }
  }
}

/** Takes a pack whose references all resolve. */
export function* reviewWorkflow({ workflow, agents }: Pack): Iterable<ErrorDetail> {
  if (!workflow) return;
  const states = new Place(workflow.states as never, ['workflow', 'states']);
  const entries = Object.values(agents?.members ?? {}).flatMap(({ state }) => state ?? []);
  const reached = reachedFrom(workflow, [workflow.entry, ...entries]);
  for (const [name, state] of Object.entries(workflow.states)) {
    const place = states.at(name);
    if (!reached.has(name))
      yield place.finding('unreachable_state', `Nothing leads to the state ${JSON.stringify(name)}.`);
    yield* mustName(place.at('persistence'), 'persistence', ['persistent', 'transient']);
    for (const [key, why] of idleKeys(state))
      yield place.at(key).finding('ignored_key', `"${key}" has no effect ${why}.`);
  }
  for (const cycle of unboundedLoops(workflow, reached)) {
    yield states
      .at(cycle[0]!)
      .finding(
        'unbounded_loop',
        `Nothing in the pack bounds the loop ${cycle.join(' → ')}.`,
        'Set "max_visits" on one of its states, or "engine.budget.max_total_visits".',
      );
  }
}

function eventTargets(state: State): string[] {
  return state.terminal ? [] : Object.values(state.on_event);
}

function reachedFrom({ states }: Workflow, entries: readonly string[]): Set<string> {
  const reached = new Set(entries);
  for (const name of reached) {
    const state = own(states, name)!;
    for (const target of eventTargets(state)) reached.add(target);
    if (state.max_visits && state.on_max_visits !== undefined) reached.add(state.on_max_visits);
  }
  return reached;
}

function* idleKeys(state: State): Iterable<[key: string, why: string]> {
  const composed = state.orchestration === 'composition';
  if (state.terminal && Object.keys(state.on_event).length > 0) yield ['on_event', 'in a terminal state'];
  if (state.on_max_visits !== undefined && !state.max_visits) yield ['on_max_visits', 'without "max_visits"'];
  if (state.composition !== undefined && !composed)
    yield ['composition', 'unless "orchestration" is "composition"'];
  if (state.prompt_task !== undefined && composed)
    yield ['prompt_task', 'in a state that runs a composition'];
}

/** In the long run, a state with `max_visits` is only a way to its `on_max_visits`, and that only once over. */
function unboundedLoops({ states, engine }: Workflow, reached: ReadonlySet<string>): Iterable<string[]> {
  if (engine.budget.max_total_visits ?? engine.budget.max_wall_time_sec) return [];
  const landing = (name: string): string => {
    const target = own(states, name)!;
    return target.max_visits ? (target.on_max_visits ?? name) : name;
  };
  // An external state waits for the caller, who can stop at any time.
  const unbounded = Object.entries(states).filter(
    ([name, state]) => reached.has(name) && !state.max_visits && state.orchestration !== 'external',
  );
  return cyclesAmong(new Map(unbounded.map(([name, state]) => [name, eventTargets(state).map(landing)])));
}
