import type { BranchNode, LoopNode, MapNode, PlanNode } from '../contracts/plan-tree.ts';
import { FabricError } from '../errors/fabric-error.ts';
import { isList, type Json } from '../values/json.ts';
import { derived, evaluate, holds, orFailure, variableOf } from './formula.ts';
import { failureOf, nameOf, stoppedBy, type Execution } from './graph.ts';
import { holdsResult } from './members.ts';
import {
  finished,
  isFault,
  isFinished,
  originsAt,
  producerOf,
  quotedFrom,
  withInterim,
  type Finished,
  type Member,
  type NodeOutcome,
} from './outcome.ts';
import { fanOut, placeAt, type Place } from './place.ts';
import { findNode, Resolver, within, withName, type Scope } from './scope.ts';
import { Stop } from './stop.ts';

type Variables = [string, NodeOutcome][];

export async function runBranch(node: BranchNode, execution: Execution): Promise<NodeOutcome> {
  const { resolver, place, execute } = execution;
  const chosen = await choose(node, execution);
  if (!chosen) return { status: 'skipped', path: place.frame.path };
  const outcome = await execute(chosen, resolver.scope, placeOf(chosen, place));
  return { ...outcome, members: [{ id: chosen.id, outcome }] };
}

async function choose(node: BranchNode, { resolver, place }: Execution): Promise<PlanNode | undefined> {
  for (const { when, then } of node.cases) if (await holds(when, resolver, place)) return then;
  return node.otherwise;
}

export async function runMap(node: MapNode, execution: Execution): Promise<NodeOutcome> {
  const { path } = execution.place.frame;
  // The node's own resolver also remembers what its condition read.
  const resolver = new Resolver(execution.resolver.scope);
  const items = await evaluate(node.over, resolver, execution.place);
  if (!isList(items)) {
    throw FabricError.of('params', {
      loc: ['over'],
      type: 'list_type',
      msg: 'A map needs a list to go over.',
    });
  }
  const stop = node.fail_fast ? new Stop() : undefined;
  const { interrupts } = execution.place;
  const place = stop
    ? { ...execution.place, interrupts: { ...interrupts, stops: [...interrupts.stops, stop] } }
    : execution.place;
  const inside = { ...execution, place };
  const runs = await fanOut(items, async (item, index) => {
    const members = await runItem(node, index, item, resolver, inside);
    const { outcome } = members.at(-1)!;
    if (isFault(outcome)) stop?.trigger(stoppedBy(outcome.path));
    return members;
  });

  const outcomes = runs.map((members) => members.at(-1)!.outcome);
  const parts = new Map(outcomes.map((outcome, index) => [String(index), outcome]));
  const undo = outcomes.flatMap((outcome) => outcome.undo ?? []);
  const results = outcomes.map((outcome) => (isFinished(outcome) ? outcome.result : null));
  const origins = outcomes.flatMap((part, index) =>
    isFinished(part) ? originsAt(['result', index], part) : [],
  );
  // Whoever gave the list chose its length, though not what each step made of its item.
  const whole = failureOf(path, parts) ?? finished(path, results, { parts, origins, basis: resolver.basis });
  return { ...whole, undo, members: runs.flat() };
}

/** The last member is the body. `list` remembers what the list was made from. */
async function runItem(
  node: MapNode,
  index: number,
  value: Json,
  list: Resolver,
  execution: Execution,
): Promise<Member[]> {
  const item = derived(execution.place.frame.path, value, list);
  const variables: Variables = [
    ['item', item],
    ['input', item],
  ];
  const [scope, place] = iteration(index, variables, execution, list.basis === 'quoted' && list);
  const run = async (inner: PlanNode, seen: Scope): Promise<Member> => ({
    id: inner.id,
    outcome: await execution.execute(inner, seen, placeOf(inner, place)),
    index,
  });
  if (node.as === undefined) return [await run(node.body, scope)];
  const label = await run({ kind: 'value', id: node.as, value: { fill: '{{item.result}}' } }, scope);
  const body = await run(node.body, withName(scope, node.as, label.outcome));
  return [{ ...label, hidden: !holdsResult(body.outcome) }, body];
}

/** The outcome is that of the latest iteration that finished. */
export async function runLoop(node: LoopNode, execution: Execution): Promise<NodeOutcome> {
  const ran: NodeOutcome[] = [];
  const condition = new Resolver(execution.resolver.scope);
  // Whatever makes the loop fail, even its condition, what it finished must still be undone.
  const outcome = await orFailure(execution.place.frame.path, () => repeat(node, ran, condition, execution));
  const interim = interimSteps(outcome, condition, execution.place);
  const members = ran.map((one) => ({
    id: node.body.id,
    outcome: one === outcome ? withInterim(interim, one) : one,
    hidden: one !== outcome,
  }));
  const whole = node.gather ? gathered(outcome, ran, execution.place) : outcome;
  return { ...whole, undo: ran.flatMap(({ undo = [] }) => undo), members };
}

function gathered(last: NodeOutcome, ran: readonly NodeOutcome[], { frame }: Place): NodeOutcome {
  if (isFault(last)) {
    if (last.error.category !== 'budget') return last;
    frame.errors.push(last.error);
  }
  const { result, basis } = listOf(ran, frame.path);
  const origins = ran.filter(isFinished).flatMap((part, index) => originsAt(['result', index], part));
  return finished(frame.path, result, { basis, origins });
}

/** Whoever reads it is said to use the latest alone, or the records of a long loop would grow quadratically. */
function listOf(ran: readonly NodeOutcome[], path: string): Finished {
  const done = ran.filter(isFinished);
  const isQuoted = done.some((part) => producerOf(part, ['result']).basis === 'quoted');
  const uses = new Map(done.slice(-1).map((part) => [part.path, part.basis]));
  const results = done.map(({ result }) => result);
  return finished(path, results, { basis: isQuoted ? 'quoted' : 'computed', uses });
}

/** `condition` remembers all that `until` has read. Whoever said that has chosen how often the loop runs. */
async function repeat(
  node: LoopNode,
  ran: NodeOutcome[],
  condition: Resolver,
  execution: Execution,
): Promise<NodeOutcome> {
  const { body, until, max_iterations: bound } = node;
  const start = await startOf(node, execution);
  let latest: Finished | undefined;
  for (let index = 0; index < bound; index++) {
    const carried: Variables = latest ? [['input', latest]] : [];
    const variables: Variables = [['previous', latest ?? start], ...carried];
    if (node.gather) variables.push([node.gather, listOf(ran, execution.place.frame.path)]);
    const [scope, place] = iteration(index, variables, execution, condition.sawQuoted && condition);
    const outcome = await execution.execute(body, scope, placeOf(body, place));
    ran.push(outcome);
    if (isFault(outcome)) return outcome;
    if (!isFinished(outcome)) continue;
    condition.scope = after(body, outcome, scope);
    const isDone = until && (await holds(until, condition, execution.place));
    latest = condition.sawQuoted ? quotedFrom(closuresIn(place), outcome) : outcome;
    ran[index] = latest;
    if (isDone) return latest;
  }
  const warning = `The loop "${node.id}" stopped at its limit of ${bound} iterations, before its condition held.`;
  if (until) execution.place.frame.warnings.push(warning);
  return latest ?? ran.at(-1) ?? start;
}

function closuresIn({ frame }: Place): Set<string> {
  return new Set(frame.all().flatMap(({ step }) => (step?.kind === 'value' ? step.path : [])));
}

/** The steps whose results a loop's other steps or its condition read, less those that give its own. */
function interimSteps(outcome: NodeOutcome, condition: Resolver, { frame }: Place): Set<string> {
  if (!isFinished(outcome)) return new Set();
  const read = new Set([...condition.used.keys(), ...frame.all().flatMap(({ step }) => step?.uses ?? [])]);
  for (const { path } of [outcome, ...outcome.origins]) read.delete(path);
  return read;
}

async function startOf({ start }: LoopNode, { resolver, place }: Execution): Promise<NodeOutcome> {
  if (!start) return { status: 'skipped', path: place.frame.path };
  return {
    ...(await variableOf(start.result, resolver.scope, place)),
    outputs: resolver.bind(start.outputs),
  };
}

/** What `until` sees. A node inside the body never hides one outside. */
function after(body: PlanNode, outcome: Finished, scope: Scope): Scope {
  const members = 'nodes' in body ? (outcome.members ?? []) : [];
  const inner = members.filter(({ id }) => !findNode(scope, id));
  const seen: Variables = [
    [body.id, outcome],
    ['input', outcome],
  ];
  return within(scope, new Map([...inner.map((member) => [member.id, member.outcome] as const), ...seen]));
}

/** `quoted` is what settled the number of iterations, if that was not computed. */
function iteration(
  index: number,
  variables: Variables,
  { resolver, place }: Execution,
  quoted: Resolver | false,
): [Scope, Place] {
  const frame = place.frame.iteration(index);
  const position = finished(
    frame.path,
    index,
    quoted ? { basis: 'quoted', uses: new Map(quoted.used) } : { uses: new Map() },
  );
  return [within(resolver.scope, new Map([...variables, ['index', position]])), placeAt(place, frame)];
}

function placeOf(node: PlanNode, around: Place): Place {
  return placeAt(around, around.frame.child(nameOf(node)));
}
