import type { AgentNode, StepNode, TraceNode } from '../../audit/trace/nodes.ts';
import type { Trace } from '../../audit/trace/trace.ts';
import { describeError } from '../../core/errors/fabric-error.ts';
import { plainPath } from '../../core/runtime/paths.ts';
import { leaves } from '../../core/values/json.ts';
import { describeDuration, describeParam, describeRows, describeTime, oneLine } from './measures.ts';
import { describeRun, describeUsage } from './result.ts';
import { narrowed, printable, type Style } from './style.ts';
import { errorNotes, leafEntry, MAX_NOTE_CHARS, valueNote, type Entry } from './trace-leaves.ts';
import { wrap, wrapAfter } from './wrap.ts';

const INDENT = 3;

export function renderTrace(trace: Trace, style: Style): string {
  const { question, status, started_at, resumed_at, ms, tree, warnings, errors } = trace;
  const times = [
    `started ${describeTime(started_at)} UTC`,
    ...resumed_at.map((at) => `resumed ${describeTime(at)} UTC`),
  ];
  const sections = [
    [
      style.bold(wrap(oneLine(question), style.width)),
      wrap([paint(status, style), ...times, `took ${describeDuration(ms)}`].join(' · '), style.width),
    ],
    tree.flatMap((node) => draw(node, style, question)),
    [
      ...warnings.map((warning) =>
        wrapAfter(`${style.yellow('Warning:')} `, printable(warning), style.width),
      ),
      ...errors.map((error) =>
        wrapAfter(`${style.red('Error:')} `, printable(describeError(error)), style.width),
      ),
    ],
    [style.dim(describeRun({ ...trace, status: 'ok' }))],
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

/** An iteration and its unnamed body share a line. */
function merged(node: TraceNode): TraceNode {
  const [body, ...others] = node.kind === 'group' && node.of === 'iteration' ? node.children : [];
  const isUnnamed =
    body &&
    others.length === 0 &&
    'path' in body &&
    'path' in node &&
    plainPath(body.path) === plainPath(node.path);
  return isUnnamed ? { ...body, name: node.name } : node;
}

function draw(given: TraceNode, style: Style, task: string): string[] {
  const node = merged(given);
  const { title, status, facts = [], notes = [] } = entryOf(node, style, task);
  const measures = [...facts, node.ms !== undefined && describeDuration(node.ms)].filter(Boolean).join(' · ');
  const role = 'undoes' in node && node.undoes ? `undo ${oneLine(node.undoes)}: ` : '';
  const heading = [role + title, status && paint(status, style), measures && style.dim(measures)]
    .filter(Boolean)
    .join(' · ');
  const children = 'children' in node ? node.children : [];
  const inner = narrowed(style, INDENT);
  const [first = '', ...rest] = [heading, ...notes].flatMap((text) => wrap(text, inner.width).split('\n'));
  return [
    first,
    ...rest.map((line) => `${children.length > 0 ? '│' : ' '}  ${line}`),
    ...children.flatMap((child, index) => {
      const [branch, stem] = index === children.length - 1 ? ['└─ ', '   '] : ['├─ ', '│  '];
      const lines = draw(child, inner, node.kind === 'agent' ? node.instruction : task);
      return lines.map((line, at) => (at === 0 ? branch : stem) + line);
    }),
  ];
}

function paint(status: string, { red, yellow }: Style): string {
  if (status === 'ok' || status === 'accepted') return status;
  return status === 'failed' || status === 'crashed' ? red(status) : yellow(status.replace('_', ' '));
}

function entryOf(node: TraceNode, style: Style, task: string): Entry {
  switch (node.kind) {
    case 'agent':
      return agentEntry(node, style, task);
    case 'step':
      return stepEntry(node, style);
    case 'group':
      return { title: [node.of, style.bold(oneLine(node.name))].filter(Boolean).join(' ') };
    default:
      return leafEntry(node);
  }
}

function agentEntry(
  { name, agent, backend, status, instruction, usage }: AgentNode,
  style: Style,
  task: string,
): Entry {
  const about = [name !== agent && agent, backend && backend !== 'fabric' && `by ${backend}`]
    .filter(Boolean)
    .join(', ');
  return {
    title: `agent ${style.bold(oneLine(name))}${about && ` (${oneLine(about)})`}`,
    status,
    facts: usage.llm_calls > 0 ? describeUsage(usage) : [],
    notes: instruction && instruction !== task ? [`Asked: ${oneLine(instruction, MAX_NOTE_CHARS)}`] : [],
  };
}

function stepEntry(node: StepNode, style: Style): Entry {
  const { name, step_kind: kind, component, status, rows_in, rows_out, cached, error } = node;
  const about = !kind || (kind === 'tool' && component !== name) ? ` (${oneLine(component)})` : '';
  const params = Object.entries(node.params)
    .filter(([, value]) => [...leaves(value)].some(([, leaf]) => leaf !== null))
    .map(([param, value]) => `${param}: ${describeParam(value)}`);
  const why = status === 'skipped' && !error ? ['A condition did not hold.'] : errorNotes(error);
  return {
    title: `${kind ?? 'step'} ${style.bold(oneLine(name))}${about}`,
    status,
    facts: [describeRows(rows_in, rows_out), cached && 'cached'],
    notes: [
      ...(params.length > 0 ? [oneLine(params.join('; '), MAX_NOTE_CHARS)] : []),
      ...valueNote('Gave', node.result),
      ...why,
    ],
  };
}
