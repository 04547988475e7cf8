import type { BranchNode, LoopNode, MapNode, PlanNode } from '../contracts/plan-tree.ts';
import { FabricError } from '../errors/fabric-error.ts';
import { isList } from '../values/json.ts';
import { derived, evaluate, holds } from './formula.ts';
import { failureOf, nameOf, stoppedBy, type Execution } from './graph.ts';
import { finished, isFault, isFinished, originsAt, type NodeOutcome, type Undo } from './outcome.ts';
import { allOf } from './place.ts';
import { Resolver, within } from './scope.ts';
import { Stop } from './stop.ts';

type Variables = [string, NodeOutcome][];

export async function runBranch(node: BranchNode, execution: Execution): Promise<NodeOutcome> {
  const { resolver, place, execute } = execution;
  const chosen = await choose(node, execution);
  if (!chosen) return { status: 'skipped', path: place.frame.path };
  return execute(chosen, resolver.scope, { ...place, frame: place.frame.child(nameOf(chosen)) });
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
  const outcomes = await allOf(
    items.map(async (item, index) => {
      const value = derived(path, item, resolver);
      const variables: Variables = [
        ['item', value],
        ['input', value],
      ];
      const outcome = await iterate(node, index, variables, { ...execution, place });
      if (isFault(outcome)) stop?.trigger(stoppedBy(outcome.path));
      return outcome;
    }),
  );

  const parts = new Map(outcomes.map((outcome, index) => [String(index), outcome]));
  const undo = outcomes.flatMap((outcome) => outcome.undo ?? []);
  const results = outcomes.map((outcome) => (isFinished(outcome) ? outcome.result : null));
  const origins = outcomes.flatMap((part, index) =>
    isFinished(part) ? originsAt(['result', index], part) : [],
  );
  return { ...(failureOf(path, parts) ?? finished(path, results, { parts, origins })), undo };
}

/** The outcome is the last iteration's. */
export async function runLoop(node: LoopNode, execution: Execution): Promise<NodeOutcome> {
  const { resolver, place } = execution;
  const undo: Undo = [];
  let last: NodeOutcome = { status: 'skipped', path: place.frame.path };
  for (let index = 0; index < node.max_iterations; index++) {
    const carried: Variables = isFinished(last) ? [['input', last]] : [];
    last = await iterate(node, index, [['previous', last], ...carried], execution);
    undo.push(...(last.undo ?? []));
    const goesOn = isFinished(last) || (last.status === 'failed' && last.tolerated);
    if (!goesOn) return { ...last, undo };
    const seen: Variables = [
      [node.body.id, last],
      ['input', last],
      ['index', finished(place.frame.path, index)],
    ];
    const after = new Resolver(within(resolver.scope, new Map(seen)));
    if (node.until && (await holds(node.until, after, place))) return { ...last, undo };
  }
  if (node.until) {
    const limit = `its limit of ${node.max_iterations} iterations`;
    place.frame.warnings.push(`The loop "${node.id}" stopped at ${limit}, before its condition held.`);
  }
  return { ...last, undo };
}

function iterate(
  { body }: MapNode | LoopNode,
  index: number,
  variables: Variables,
  { resolver, place, execute }: Execution,
): Promise<NodeOutcome> {
  const frame = place.frame.iteration(index);
  const scope = within(resolver.scope, new Map([...variables, ['index', finished(frame.path, index)]]));
  return execute(body, scope, { ...place, frame: frame.child(nameOf(body)) });
}
