import { feedersOf } from '../../../core/runtime/step-facts.ts';
import { groupBy } from '../../../core/values/group-by.ts';
import { ancestorsOf } from '../../record/paths.ts';
import type { Shape } from '../../trace/shapes.ts';
import type { GraphEdge } from '../model.ts';
import type { Scope } from './scope.ts';
import type { Units } from './units.ts';

type NodeIds = ReadonlyMap<string, string>;

/** `nodeIds` gives each drawn node's id by its key. Of two edges between the same nodes, the later is kept. */
export function edgesOf(scope: Scope, units: Units, nodeIds: NodeIds): GraphEdge[] {
  const edges = new Map<string, GraphEdge>();
  const all = [...orderEdges(units, nodeIds), ...flowEdges(scope, units, nodeIds)];
  for (const edge of all) if (edge.from !== edge.to) edges.set(`${edge.from} ${edge.to}`, edge);
  return [...edges.values()];
}

function* flowEdges({ lineage, inputIds }: Scope, units: Units, nodeIds: NodeIds): Iterable<GraphEdge> {
  const endsOf = endFinder(units, nodeIds);
  for (const [key, same] of units.steps) {
    const to = nodeIds.get(key);
    if (!to) continue;
    const around = new Set(ancestorsOf(key));
    const idsOf = (paths: readonly string[]): string[] =>
      [...new Set(paths.map((path) => units.keyOf(path)))].filter((one) => !around.has(one)).flatMap(endsOf);
    const outer = new Set(same.flatMap(({ path }) => ancestorsOf(path)));
    const pipelines = [...outer].flatMap((path) => lineage.stepAt(path) ?? []).filter(({ kind }) => !kind);
    const calls = same.flatMap(({ kind, path }) => (kind === 'model' ? lineage.inside(path) : []));
    for (const from of idsOf([...[...same, ...pipelines].flatMap(({ uses }) => uses), ...calls]))
      yield { from, to, kind: 'value' };
    for (const { from: source } of same.flatMap(({ inputs }) => Object.values(inputs))) {
      const fed = 'input' in source ? [inputIds.get(source.input) ?? []].flat() : idsOf([source.path]);
      for (const from of fed) yield { from, to, kind: 'data' };
    }
  }
}

/** An edge from a group leaves from those of its nodes that feed no other. */
function endFinder(units: Units, nodeIds: NodeIds): (key: string) => string[] {
  const places = [...nodeIds.keys()].flatMap((key) => units.around(key).map((outer) => ({ key, outer })));
  const ends = new Map<string, string[]>();
  for (const [outer, inside] of groupBy(places, (place) => place.outer)) {
    const steps = inside.flatMap(({ key }) => units.steps.get(key) ?? []);
    const feeding = new Set(steps.flatMap(feedersOf).map((path) => units.keyOf(path)));
    ends.set(
      outer,
      inside.flatMap(({ key }) => (feeding.has(key) ? [] : nodeIds.get(key)!)),
    );
  }
  return (key) => (nodeIds.has(key) ? [nodeIds.get(key)!] : (ends.get(key) ?? []));
}

/** In a sequence a step may follow another without reading it, and a compensation follows what it undoes. */
function* orderEdges({ shapes }: Units, nodeIds: NodeIds): Iterable<GraphEdge> {
  const rim = (shape: Shape, side: 0 | -1): string[] => {
    if (nodeIds.has(shape.pattern)) return [nodeIds.get(shape.pattern)!];
    const parts = shape.parts.map((part) => rim(part, side)).filter((ids) => ids.length > 0);
    return shape.node.kind === 'sequence' ? (parts.at(side) ?? []) : parts.flat();
  };
  const join = (before: Shape, after: Shape): GraphEdge[] =>
    rim(before, -1).flatMap((from) => rim(after, 0).map((to) => ({ from, to, kind: 'order' as const })));
  const pending = [...shapes.roots];
  for (const shape of pending) {
    const { node, parts, compensation } = shape;
    pending.push(...parts, ...(compensation ? [compensation] : []));
    if (compensation) yield* join(shape, compensation);
    const drawn = node.kind === 'sequence' ? parts.filter((part) => rim(part, 0).length > 0) : [];
    for (const [index, part] of drawn.slice(1).entries()) yield* join(drawn[index]!, part);
  }
}
