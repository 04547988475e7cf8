import { parseMcpName } from '../contracts/mcp.ts';
import type { GraphNode, LoopNode, PlanNode, PlanTree } from '../contracts/plan-tree.ts';
import type { ErrorDetail } from '../errors/fabric-error.ts';
import type { Key } from '../values/json.ts';
import {
  checkAgentName,
  checkCount,
  checkModelNode,
  checkServerName,
  checkSources,
  checkStepNode,
  type Names,
  type Visit,
} from './check-leaves.ts';
import { cycleIn, dependencyOrder } from './order.ts';
import { awaitedBy, RESERVED_IDS } from './tree-parts.ts';
import { TreeScope } from './tree-scope.ts';

const MAX_DEPTH = 64;
/** An id is part of a path, in which `/`, `:`, `#` and brackets have meanings. */
const ID = /^[\p{L}\p{N}_][\p{L}\p{N}_-]*$/u;

/** Every problem that shows in a tree before it runs. Each is located by the ids of the nodes around it. */
export function checkTree({ root }: PlanTree, spec: Names): ErrorDetail[] {
  const scope = new TreeScope();
  const visitAt = (loc: readonly Key[], depth: number): Visit => ({
    loc,
    scope,
    spec,
    inner(node, under = []) {
      const at = [...loc, ...under, node.id];
      if (depth < MAX_DEPTH) checkNode(node, visitAt(at, depth + 1));
      else scope.report(at, 'too_deep', `Steps nest more than ${MAX_DEPTH} deep.`);
    },
  });
  scope.seeing(['payload', 'input'], () => checkNode(root, visitAt([], 0)));
  return scope.problems;
}

function checkNode(node: PlanNode, visit: Visit): void {
  const { loc, scope } = visit;
  if (loc.length > 0 && !ID.test(node.id))
    scope.report(loc, 'value_error', `"${node.id}" cannot be an id.`, 'Use letters, digits, "_" and "-".');
  for (const id of awaitedBy(node)) scope.checkName([...loc, 'depends_on'], id);
  scope.checkCondition([...loc, 'when'], node.when);
  checkPolicy(node, visit);
  const variables = Object.entries(node.with ?? {});
  for (const [name, formula] of variables) scope.checkFormula([...loc, 'with', name], formula);
  scope.seeing(Object.keys(node.with ?? {}), () => {
    checkContents(node, visit);
    const { compensate } = node;
    if (compensate) scope.seeing([node.id], () => visit.inner(compensate));
  });
}

function checkPolicy({ on_error: policy, timeout_ms: timeout }: PlanNode, { loc, scope }: Visit): void {
  checkCount([...loc, 'attempts'], policy?.attempts, scope);
  const backoff = policy?.backoff_ms;
  if (backoff !== undefined && !(Number.isFinite(backoff) && backoff >= 0))
    scope.report([...loc, 'backoff_ms'], 'value_error', `Expected at least 0 ms, but got ${backoff}.`);
  if (timeout !== undefined && !(Number.isFinite(timeout) && timeout > 0))
    scope.report([...loc, 'timeout_ms'], 'value_error', `Expected more than 0 ms, but got ${timeout}.`);
}

function checkContents(node: PlanNode, visit: Visit): void {
  const { loc, scope } = visit;
  switch (node.kind) {
    case 'step':
      return checkStepNode(node, visit);
    case 'model':
      return checkModelNode(node, visit);
    case 'agent': {
      const { agent, instruction, inputs = {} } = node;
      checkAgentName([...loc, 'agent'], agent, visit);
      checkSources([...loc, 'inputs'], inputs, scope);
      const formula = typeof instruction === 'string' ? { fill: instruction } : instruction;
      return scope.checkFormula([...loc, 'instruction'], formula);
    }
    case 'value':
      return scope.checkFormula([...loc, 'value'], node.value);
    case 'tool': {
      const remote = parseMcpName(node.tool);
      if (remote) checkServerName(loc, remote.server, visit);
      return scope.checkFormula([...loc, 'args'], node.args);
    }
    case 'ask':
      scope.checkFormula([...loc, 'question'], node.question);
      return scope.checkFormula([...loc, 'details'], node.details);
    case 'sequence':
      checkIds(node.nodes, visit);
      for (const member of node.nodes) {
        visit.inner(member);
        scope.enter([member.id]);
      }
      return scope.leave(node.nodes.map(({ id }) => id));
    case 'graph':
      return checkGraph(node, visit);
    case 'branch':
      for (const [index, { when, then }] of node.cases.entries()) {
        scope.checkCondition([...loc, 'cases', index, 'when'], when);
        visit.inner(then);
      }
      return node.otherwise && visit.inner(node.otherwise);
    case 'map':
      scope.checkFormula([...loc, 'over'], node.over);
      if ('value' in node.over && !Array.isArray(node.over.value))
        scope.report([...loc, 'over'], 'list_type', 'A map needs a list to go over.');
      return scope.seeing(['item', 'index', node.as ?? 'item'], () => visit.inner(node.body));
    case 'loop':
      return checkLoop(node, visit);
  }
}

function checkIds(nodes: readonly PlanNode[], { loc, scope }: Visit): Set<string> {
  const ids = new Set<string>();
  for (const { id } of nodes) {
    if (RESERVED_IDS.includes(id)) {
      const hint = `Choose an id other than ${RESERVED_IDS.join(', ')}.`;
      scope.report([...loc, id], 'reserved_id', `The id "${id}" is reserved.`, hint);
    } else if (ids.has(id))
      scope.report([...loc, id], 'duplicate_id', `Two steps have the id "${id}".`, 'Give each its own.');
    ids.add(id);
  }
  return ids;
}

function checkGraph({ nodes, outputs = {} }: GraphNode, visit: Visit): void {
  const { loc, scope } = visit;
  const ids = checkIds(nodes, visit);
  const waits = nodes.map((node) => ({ id: node.id, depends_on: awaitedBy(node) }));
  const cycle = ids.size === nodes.length ? cycleIn(dependencyOrder(waits).blocked) : [];
  if (cycle.length > 0)
    scope.report(loc, 'cycle', `The steps wait for each other in a cycle: ${cycle.join(' → ')}.`);
  for (const node of nodes) {
    const siblings = awaitedBy(node).filter((id) => ids.has(id));
    scope.seeing(siblings, () => visit.inner(node));
  }
  scope.seeing([...ids], () => checkSources([...loc, 'outputs'], outputs, scope));
}

function checkLoop({ body, start, gather, until, max_iterations: bound }: LoopNode, visit: Visit): void {
  const { loc, scope } = visit;
  if (!Number.isSafeInteger(bound) || bound < 1) {
    const hint = 'Give it a whole number of at least 1.';
    scope.report(
      [...loc, 'max_iterations'],
      'unbounded_loop',
      'A loop needs a limit on its iterations.',
      hint,
    );
  }
  scope.checkFormula([...loc, 'start'], start?.result);
  checkSources([...loc, 'start'], start?.outputs ?? {}, scope);
  scope.seeing(['index', 'previous', ...(gather ? [gather] : [])], () => {
    visit.inner(body);
    const members = 'nodes' in body ? body.nodes.map(({ id }) => id) : [];
    scope.seeing([body.id, ...members], () => scope.checkCondition([...loc, 'until'], until));
  });
}
