import type { Budget } from '../../../core/contracts/settings.ts';
import { mapValues, own } from '../../../core/values/json.ts';
import type { Artifact, State, Workflow } from '../schema.ts';
import type { Route, Rules, Target } from './machine.ts';

/** The turns that a run may take beyond the visits which its budget allows. */
const SPARE_TURNS = 1000;

export function maxTurnsOf({ engine }: Workflow): number {
  return SPARE_TURNS + (engine.budget.max_total_visits ?? 0);
}

/** The part of `engine.budget` that the run's own ledger keeps. */
export function workflowBudget({ engine }: Workflow): Partial<Budget> {
  const { max_tool_calls: calls, max_wall_time_sec: seconds } = engine.budget;
  return {
    ...(calls !== undefined && { max_tool_calls: calls }),
    ...(seconds !== undefined && { max_wall_time_sec: seconds }),
  };
}

/** A terminal state has none, whatever it declares. */
export function eventsOf(state: State): Record<string, string> {
  return state.terminal ? {} : state.on_event;
}

/** Names are workflow-wide. A state's own declaration holds in it, and otherwise the first. */
export function artifactsOf({ states }: Workflow, state: State): Map<string, Artifact> {
  const declared = new Map<string, Artifact>();
  for (const { artifacts } of [state, ...Object.values(states)])
    for (const [name, artifact] of Object.entries(artifacts))
      if (!declared.has(name)) declared.set(name, artifact);
  return declared;
}

export function rulesOf(workflow: Workflow, state: State): Rules {
  const { max_total_visits: visits } = workflow.engine.budget;
  return {
    routes: mapValues(eventsOf(state), (name) => routeTo(workflow, name)),
    append: [...artifactsOf(workflow, state)].flatMap(([name, { mode }]) => (mode === 'append' ? name : [])),
    ...(visits !== undefined && { max_total_visits: visits }),
    max_turns: maxTurnsOf(workflow),
  };
}

/** The states that a run from `entry` can enter, in declared order. */
export function reachableFrom(workflow: Workflow, entry: string): [string, State][] {
  const reached = new Set([entry]);
  for (const name of reached)
    for (const next of Object.values(eventsOf(own(workflow.states, name)!)))
      for (const { state } of routeTo(workflow, next)) reached.add(state);
  return Object.entries(workflow.states).filter(([name]) => reached.has(name));
}

function routeTo(workflow: Workflow, name: string): Route {
  const { max_visits: limit, on_max_visits: fallback } = own(workflow.states, name)!;
  const target = targetOf(workflow, name);
  return limit === undefined || fallback === undefined ? [target] : [target, targetOf(workflow, fallback)];
}

function targetOf({ states }: Workflow, state: string): Target {
  const { max_visits: limit, persistence } = own(states, state)!;
  return {
    state,
    ...(limit !== undefined && { max_visits: limit }),
    ...(persistence === 'transient' && { transient: true }),
  };
}
