import type { StepRecord } from '../../../core/contracts/run.ts';
import { count } from '../../../core/grounding/count.ts';
import { formatValue } from '../../../core/grounding/formats.ts';
import { plainName } from '../../../core/runtime/paths.ts';
import { groupBy } from '../../../core/values/group-by.ts';
import type { GraphGroup, GraphNode, Outline } from '../model.ts';
import { edgesOf } from './edges.ts';
import type { Scope } from './scope.ts';
import { inputsOf, rowsOf, workOf } from './steps.ts';
import { Units, waitingIn } from './units.ts';

/** Statuses that a node of several steps takes from any of them, the gravest first. */
const TELLING = ['failed', 'rolled_back', 'repaired'];

type Look = Omit<GraphNode, 'group'>;

/** What the graph shows, before it is laid out. Whatever has others inside it is a group. */
export function outlineOf(scope: Scope): Outline {
  const units = new Units(scope);
  const { looks, titles } = partsOf(scope, units);
  const stem = scope.earlierRun ? `run-${scope.earlierRun}` : 'group';
  const frame = scope.earlierRun && stem;
  const groupIds = new Map([...titles.keys()].map((key, index) => [key, `${stem}-${index + 1}`]));
  const nearest = (keys: readonly string[]): string | null =>
    keys.map((key) => groupIds.get(key)).find(Boolean) ?? frame;

  const groups: GraphGroup[] = [
    ...(frame ? [{ id: frame, title: 'an earlier answer', group: null }] : []),
    ...[...titles].map(([key, title]) => ({
      id: groupIds.get(key)!,
      title,
      group: nearest(units.around(key)),
    })),
  ];
  const nodes: GraphNode[] = [
    ...inputsOf(scope).map(({ id, name, file, type, rows }): GraphNode => {
      const detail = rows === undefined ? (type ?? 'not read') : count(rows, 'row');
      return { id, kind: 'input', title: file ?? name, detail, status: type ? 'ok' : 'failed', group: frame };
    }),
    ...[...looks].map(([key, look]) => ({ ...look, group: nearest([key, ...units.around(key)]) })),
  ];
  const nodeIds = new Map([...looks].map(([key, { id }]) => [key, id]));
  return { nodes, groups, edges: edgesOf(scope, units, nodeIds) };
}

/** The nodes and the groups' titles, by key. A model that calls tools is a node inside a group of its own. */
function partsOf(scope: Scope, units: Units): { looks: Map<string, Look>; titles: Map<string, string> } {
  const { ids, findings } = scope;
  const looks = new Map<string, Look>();
  const titles = new Map<string, string>();
  const agents = groupBy(
    findings.agents.filter(({ path }) => ids.has(path)),
    ({ path }) => units.keyOf(path),
  );
  for (const [key, same] of agents) {
    const { kind, status } = same[0]!;
    const steps = same.map(({ path }) => ids.get(path)!);
    const title = key.split('/').at(-1)!;
    if (units.holders.has(key)) titles.set(key, title);
    else looks.set(key, { id: steps[0]!, steps, kind: 'agent', title, detail: `${kind} agent`, status });
  }
  for (const [key, same] of units.steps) {
    if (agents.has(key)) continue;
    const { kind, component } = same[0]!;
    const id = plainName(key);
    const holds = units.holders.has(key);
    if (holds) titles.set(key, id === component ? id : `${id} · ${kind ? 'with tools' : component}`);
    if (!holds || kind)
      looks.set(key, lookOf(scope, plainName(key), same, units.shapes.at(key)?.isCompensation));
  }
  for (const [index, path] of (scope.earlierRun ? [] : waitingIn(scope)).entries()) {
    const key = units.keyOf(path);
    const look = looks.get(key) ?? { id: `waiting-${index + 1}`, kind: 'step', title: plainName(key) };
    looks.set(key, { ...look, detail: 'waits for a person', status: 'paused' });
  }
  for (const key of units.holders) {
    const kind = units.shapes.groupAt(key) ?? (units.holders.has(`${key}[*]`) && 'repeated');
    if (kind && !titles.has(key)) titles.set(key, `${plainName(key)} · ${kind}`);
  }
  return { looks, titles };
}

function lookOf({ ids }: Scope, title: string, same: readonly StepRecord[], isCompensation = false): Look {
  const first = same[0]!;
  const byStatus = groupBy(same, ({ status }): string => status);
  const status = TELLING.find((one) => byStatus.has(one)) ?? (byStatus.has('ok') ? 'ok' : first.status);
  const share = same.length > 1 ? `${formatValue(byStatus.get(status)!.length)} ` : '';
  const detail = [
    isCompensation ? 'compensation' : workOf({ ...first, id: title }),
    same.length > 1 && `× ${formatValue(same.length)}`,
    status === 'ok' ? same.length === 1 && rowsOf(first) : share + status.replace('_', ' '),
  ];
  const steps = same.map(({ path }) => ids.get(path)!);
  return { id: steps[0]!, steps, kind: 'step', title, detail: detail.filter(Boolean).join(' · '), status };
}
