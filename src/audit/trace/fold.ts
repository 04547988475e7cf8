import { count } from '../../core/grounding/count.ts';
import type { TraceNode } from './nodes.ts';

const FIRST_SHOWN = 3;
const MAX_TROUBLED_SHOWN = 10;

/** Of many iterations, keeps the first few, the last, and some that failed or wait. A line stands for the rest. */
export function foldIterations(nodes: readonly TraceNode[]): TraceNode[] {
  const iterations = nodes.filter((node) => node.kind === 'group' && node.of === 'iteration');
  const middle = iterations.slice(FIRST_SHOWN, -1);
  const troubled = middle.filter(isTroubled);
  const hidden = new Set(middle.length > 1 ? middle : []);
  for (const node of troubled.slice(0, MAX_TROUBLED_SHOWN)) hidden.delete(node);
  const shown = nodes
    .filter((node) => !hidden.has(node))
    .map((node) => ('children' in node ? { ...node, children: foldIterations(node.children) } : node));
  if (hidden.size === 0) return shown;
  const more = troubled.length - MAX_TROUBLED_SHOWN;
  const text = `${count(hidden.size, 'other iteration')}${more > 0 ? `, of which ${more} failed or wait` : ''}. --all shows them.`;
  return [...shown, { kind: 'event', text }];
}

function isTroubled(node: TraceNode): boolean {
  if ('status' in node && (node.status === 'failed' || node.status === 'waiting')) return true;
  return 'children' in node && node.children.some(isTroubled);
}
