import type { Condition, Formula } from '../contracts/formula.ts';
import type { ModelNode, PlanNode, PlanTree } from '../contracts/plan-tree.ts';
import { formatExpression } from '../expressions/format.ts';
import type { Json } from '../values/json.ts';
import { awaitedBy } from './tree-parts.ts';

const MAX_SHOWN = 72;

type Fact = string | false | undefined;
/** A node, with the words that say when its parent runs it. */
type Branch = [lead: string, node: PlanNode];

/** A tree for people to read, with one line for each node. */
export function describeTree({ root }: PlanTree): string[] {
  const lines: string[] = [];
  const describe = ([lead, node]: Branch, first: string, rest: string): void => {
    const facts = [...factsOf(node), ...policyOf(node)].filter(Boolean);
    lines.push(`${first}${lead}${node.id}: ${facts.join('; ')}`);
    const branches = branchesOf(node);
    if (node.compensate) branches.push(['to undo → ', node.compensate]);
    for (const [index, branch] of branches.entries()) {
      const isLast = index === branches.length - 1;
      describe(branch, rest + (isLast ? '└─ ' : '├─ '), rest + (isLast ? '   ' : '│  '));
    }
  };
  describe(['', root], '', '');
  return lines;
}

function factsOf(node: PlanNode): Fact[] {
  switch (node.kind) {
    case 'step': {
      const params = Object.entries(node.params ?? {}).map(([name, value]) => `${name} = ${show(value)}`);
      const given = [...params, ...(node.args ? [formula(node.args)] : [])];
      return [`${node.component}(${given.join(', ')})`, ports(node.inputs)];
    }
    case 'agent':
      return [`agent ${node.agent}`, ports(node.inputs)];
    case 'model':
      return modelFacts(node);
    case 'value':
      return [formula(node.value)];
    case 'tool':
      return [`tool ${node.tool}`, node.approval && 'needs approval'];
    case 'ask':
      return [`asks a person ${formula(node.question)}`];
    case 'sequence':
      return ['in sequence', onFailure(node.on_failure)];
    case 'graph':
      return [
        node.nodes.some((member) => awaitedBy(member).length > 0)
          ? 'each step as soon as it can'
          : 'in parallel',
        onFailure(node.on_failure),
        ports(node.outputs, 'gives '),
      ];
    case 'branch':
      return ['the first case that holds'];
    case 'map':
      return [`for each ${node.as ?? 'item'} of ${formula(node.over)}`];
    case 'loop':
      return [
        `loop, at most ${node.max_iterations} times`,
        ports(node.start?.outputs, 'starts with '),
        node.until && `until ${condition(node.until)}`,
      ];
  }
}

function modelFacts({ model, output, tools = [], injections = [], gate }: ModelNode): Fact[] {
  return [
    model ? `model ${model}` : 'model',
    output && 'replies to a schema',
    tools.length > 0 && `tools ${tools.map(({ name }) => name).join(', ')}`,
    injections.length > 0 && `context ${injections.map(({ id }) => id).join(', ')}`,
    gate && 'gated',
  ];
}

function policyOf(node: PlanNode): Fact[] {
  const { when, on_error: policy = {} } = node;
  const { attempts = 1, backoff_ms: backoff } = policy;
  const after = awaitedBy(node);
  return [
    after.length > 0 && `after ${after.join(', ')}`,
    when && `when ${condition(when)}`,
    attempts > 1 && `${attempts} attempts${backoff ? `, backing off from ${backoff} ms` : ''}`,
    node.timeout_ms !== undefined && `within ${node.timeout_ms} ms`,
    policy.continue && 'may fail',
  ];
}

function branchesOf(node: PlanNode): Branch[] {
  switch (node.kind) {
    case 'sequence':
    case 'graph':
      return node.nodes.map((member) => ['', member]);
    case 'branch': {
      const cases = node.cases.map(({ when, then }): Branch => [`if ${condition(when)} → `, then]);
      return node.otherwise ? [...cases, ['otherwise → ', node.otherwise]] : cases;
    }
    case 'map':
    case 'loop':
      return [['', node.body]];
    case 'model':
      return [...(node.tools ?? []), ...(node.injections ?? []).flatMap(({ tools = [] }) => tools)].flatMap(
        (tool): Branch[] =>
          'node' in tool && tool.node.kind !== 'tool' ? [['as a tool → ', tool.node]] : [],
      );
    default:
      return [];
  }
}

function onFailure(policy: string | undefined): Fact {
  return (policy === 'rollback' || policy === 'partial' || policy === 'fail_fast') && `on failure ${policy}`;
}

function ports(sources: Readonly<Record<string, string>> = {}, lead = ''): Fact {
  const bound = Object.entries(sources).map(([port, source]) => `${port} ← ${source}`);
  return bound.length > 0 && lead + bound.join(', ');
}

function formula(given: Formula): string {
  return 'call' in given ? `code ${given.call}` : show('fill' in given ? given.fill : given.value);
}

function condition(given: Condition): string {
  return 'call' in given ? formula(given) : formatExpression(given);
}

function show(value: Json): string {
  const text = JSON.stringify(value);
  return text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN - 1)}…` : text;
}
