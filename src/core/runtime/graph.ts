import type { GraphNode, PlanNode } from '../contracts/plan-tree.ts';
import { FabricError, under, type ErrorReport } from '../errors/fabric-error.ts';
import { cycleIn, dependencyOrder } from '../plan/order.ts';
import { awaitedBy } from '../plan/tree-parts.ts';
import {
  failed,
  finished,
  isFault,
  isFinished,
  originsAt,
  type Finished,
  type Member,
  type NodeOutcome,
  type Parts,
  type Undo,
  type Unfinished,
} from './outcome.ts';
import { fanOut, placeAt, type Place } from './place.ts';
import { Resolver, within, type Scope } from './scope.ts';
import { Stop } from './stop.ts';

/** What a node that holds other nodes needs in order to run them. */
export interface Execution {
  resolver: Resolver;
  place: Place;
  execute(node: PlanNode, scope: Scope, place: Place): Promise<NodeOutcome>;
}

/** Starts each node as soon as its dependencies have ended. The result is theirs, by id. */
export async function runGraph(
  graph: GraphNode,
  { resolver, place, execute }: Execution,
): Promise<NodeOutcome> {
  const { path } = place.frame;
  const waits = graph.nodes.map((node) => ({ id: node.id, depends_on: awaitedBy(node), node }));
  const { ordered, blocked } = dependencyOrder(waits);
  const fault = faultIn(graph.nodes, blocked);
  if (fault) return failed(path, fault);

  const stop = (graph.on_failure ?? 'continue') === 'continue' ? undefined : new Stop();
  const interrupts = stop
    ? { ...place.interrupts, stops: [...place.interrupts.stops, stop] }
    : place.interrupts;
  const inside = { ...place, interrupts, rollsBack: graph.on_failure === 'rollback' || place.rollsBack };
  const frames = new Map(graph.nodes.map((node) => [node, place.frame.child(nameOf(node))]));
  const ended = new Map<string, NodeOutcome>();
  const running = new Map<string, Promise<void>>();
  const start = async (node: PlanNode): Promise<void> => {
    const needs = awaitedBy(node).filter((id) => running.has(id));
    for (const id of needs) await running.get(id);
    // A node sees only the siblings that it waited for, so what it sees never depends on timing.
    const scope = within(resolver.scope, new Map(needs.map((id) => [id, ended.get(id)!])));
    const outcome = await execute(node, scope, placeAt(inside, frames.get(node)!));
    ended.set(node.id, outcome);
    if (isFault(outcome)) stop?.trigger(stoppedBy(node.id));
  };
  await fanOut(ordered, ({ id, node }) => running.set(id, start(node)).get(id)!);

  const parts = new Map(graph.nodes.map(({ id }) => [id, ended.get(id)!]));
  const undo = ordered.flatMap(({ id }) => ended.get(id)!.undo ?? []);
  const failure = failureOf(path, parts);
  const outputs = new Resolver(within(resolver.scope, parts)).bind(graph.outputs);
  const members = membersOf(parts);
  if (!failure) return { ...merge(path, parts, graph.or_null), outputs, undo, members };
  return graph.on_failure === 'rollback' ? rolledBack(failure, undo) : { ...failure, undo, members };
}

export function membersOf(parts: Parts): Member[] {
  return [...parts].map(([id, outcome]) => ({ id, outcome }));
}

/** Undoes a node that failed. Nothing that finished in it is a result any longer. */
export async function rolledBack(failure: Unfinished, undo: Undo): Promise<Unfinished> {
  await rollBack(undo);
  const parts = [...(failure.parts ?? [])].map(([id, part]): [string, NodeOutcome] => [
    id,
    isFinished(part)
      ? { status: 'skipped', path: part.path }
      : { ...part, parts: undefined, members: undefined },
  ]);
  return { ...failure, parts: new Map(parts), members: [], undo: [] };
}

/** A failure that the work goes on from. Under a rollback policy, what it left half done is undone now. */
export async function leftBehind(outcome: NodeOutcome, { rollsBack }: Place): Promise<NodeOutcome> {
  const { undo = [] } = outcome;
  return rollsBack && outcome.status === 'failed' && undo.length > 0 ? rolledBack(outcome, undo) : outcome;
}

/** Compensates in reverse order. One that fails does not keep the rest from running. */
export async function rollBack(undo: Undo): Promise<void> {
  for (const compensate of undo.toReversed()) await compensate();
}

function faultIn(
  nodes: readonly PlanNode[],
  blocked: Parameters<typeof cycleIn>[0],
): ErrorReport | undefined {
  const ids = new Set<string>();
  for (const { id } of nodes) {
    if (ids.has(id))
      return FabricError.of('plan', { type: 'duplicate_id', msg: `Two nodes have the id "${id}".` }).toJSON();
    ids.add(id);
  }
  if (blocked.length === 0) return undefined;
  const msg = `The nodes wait for each other in a cycle: ${cycleIn(blocked).join(' → ')}.`;
  return FabricError.of('plan', { type: 'cycle', msg }).toJSON();
}

/** An agent's path is made of agents' names, whatever its delegation was called. */
export function nameOf(node: PlanNode): string {
  return node.kind === 'agent' ? node.agent : node.id;
}

export function stoppedBy(id: string): ErrorReport {
  return FabricError.of('cancelled', {
    type: 'stopped',
    msg: `It was stopped because "${id}" failed.`,
  }).toJSON();
}

export function merge(path: string, parts: Parts, orNull = false): Finished {
  const done = [...parts].filter((part): part is [string, Finished] => isFinished(part[1]));
  const result = Object.fromEntries(
    (orNull ? [...parts] : done).map(([id, part]) => [id, isFinished(part) ? part.result : null]),
  );
  return finished(path, result, {
    parts,
    origins: done.flatMap(([id, part]) => originsAt(['result', id], part)),
  });
}

/** The failure of a node whose parts failed, with their problems under their ids. */
export function failureOf(path: string, parts: Parts): Unfinished | undefined {
  const faults = [...parts].flatMap(([id, outcome]) => (isFault(outcome) ? [{ id, ...outcome }] : []));
  const causes = faults.filter(({ status }) => status === 'failed');
  const first = causes[0] ?? faults[0];
  if (!first) return undefined;
  const details = causes.flatMap(({ id, error }) => [...under([id], error.details)]);
  return { ...failed(path, causes.length > 0 ? { ...first.error, details } : first.error), parts };
}

export function placeOf(node: PlanNode, around: Place): Place {
  return placeAt(around, around.frame.child(nameOf(node)));
}
