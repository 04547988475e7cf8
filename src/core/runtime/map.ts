import type { MapNode, PlanNode } from '../contracts/plan-tree.ts';
import { FabricError } from '../errors/fabric-error.ts';
import { isList, type Json } from '../values/json.ts';
import { derived, evaluate } from './formula.ts';
import { failureOf, placeOf, stoppedBy, type Execution } from './graph.ts';
import { iteration, type Variables } from './iteration.ts';
import { holdsResult } from './members.ts';
import { finished, isFault, isFinished, originsAt, type Member, type NodeOutcome } from './outcome.ts';
import { fanOut } from './place.ts';
import { Resolver, withName, type Scope } from './scope.ts';
import { Stop } from './stop.ts';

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
