import { childrenOf as declaredChildren } from '../../adapters/specs/agent-tree.ts';
import type { Agent } from '../../core/contracts/agent.ts';
import type { FabricSpec } from '../../core/contracts/settings.ts';
import { own } from '../../core/values/json.ts';
import { printable, type Style } from './style.ts';
import { wrap } from './wrap.ts';

const INDENT = 3;

/** Draws a checked tree from its root, then the agents that the root does not reach. */
export function renderAgents({ root, agents }: Pick<FabricSpec, 'root' | 'agents'>, style: Style): string {
  const drawn = new Set<string>();

  function draw(agent: Agent, width: number): string[] {
    const title = `${style.bold(agent.name)} ${style.dim(`(${printable(describeKind(agent))})`)}`;
    if (drawn.has(agent.name)) return [`${title}, as above`];
    drawn.add(agent.name);
    const children = childrenOf(agent).flatMap((name) => own(agents, name) ?? []);
    const description = wrap(printable(agent.description).replace(/\s+/g, ' ').trim(), width - INDENT);
    return [
      title,
      ...description
        .split('\n')
        .filter(Boolean)
        .map((line) => `${children.length > 0 ? '│' : ' '}  ${line}`),
      ...children.flatMap((child, index) => {
        const [branch, stem] = index === children.length - 1 ? ['└─ ', '   '] : ['├─ ', '│  '];
        return draw(child, width - INDENT).map((line, at) => (at === 0 ? branch : stem) + line);
      }),
    ];
  }

  const tree = draw(own(agents, root)!, style.width);
  const children = new Set(Object.values(agents).flatMap(childrenOf));
  const others = Object.values(agents)
    .filter(({ name }) => name !== root && !children.has(name))
    .flatMap((agent) => draw(agent, style.width));
  return [
    ...tree,
    ...(others.length > 0 ? ['', 'Outside the tree, for "heddle run NAME":', ...others] : []),
  ].join('\n');
}

function childrenOf(agent: Agent): string[] {
  return [...new Set(declaredChildren(agent)), ...((agent.kind === 'supervisor' && agent.joined) || [])];
}

function describeKind(agent: Agent): string {
  return [
    agent.kind,
    agent.kind === 'supervisor' && agent.strategy,
    agent.kind === 'pipeline' && agent.pipeline,
    agent.kind === 'function' && agent.function,
    agent.kind === 'remote' && agent.card,
    agent.kind === 'planner' && agent.domains.map((name) => name.replace(/^-/, 'without ')).join(', '),
    agent.backend !== 'fabric' && `by ${agent.backend}`,
    agent.model && `model ${agent.model}`,
    agent.fallback && `falls back to ${agent.fallback}`,
  ]
    .filter(Boolean)
    .join(', ');
}
