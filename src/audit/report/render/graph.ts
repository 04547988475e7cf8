import type { Graph } from '../model.ts';
import { markup, type Html } from './html.ts';

/** Up to this width a graph shrinks to fit. A wider one shrinks a little and scrolls, to stay legible. */
const MAX_SHRINKING_WIDTH = 620;
const WIDE_SCALE = 0.8;

export function renderGraph({ width, height, nodes, groups, edges }: Graph): Html {
  const scale = width <= MAX_SHRINKING_WIDTH ? 1 : WIDE_SCALE;
  return markup`<div class="graph${scale === 1 && ' fits'}" id="graph">
    <svg width="${Math.round(width * scale)}" height="${Math.round(height * scale)}" viewBox="0 0 ${width} ${height}" role="img" aria-label="The plan as a graph. The sections Inputs and Steps list the same.">
      <defs>${['arrow', 'arrow-lit'].map(arrowhead)}</defs>
      ${groups.map(renderGroup)}${edges.map(renderEdge)}${groups.map(renderGroupTitle)}${nodes.map(renderNode)}
    </svg>
  </div>`;
}

function arrowhead(id: string): Html {
  return markup`<marker id="${id}" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0.5L8 4L0 7.5z"/></marker>`;
}

function renderGroup({ x, y, width, height }: Graph['groups'][number]): Html {
  return markup`<rect class="group" x="${x}" y="${y}" width="${width}" height="${height}" rx="10"/>`;
}

function renderGroupTitle({ x, y, title }: Graph['groups'][number]): Html {
  return markup`<text class="group-title" x="${x + 12}" y="${y + 4}">${title}</text>`;
}

function renderEdge({ from, to, kind, points }: Graph['edges'][number]): Html {
  return markup`<path class="edge ${kind}" data-from="${from}" data-to="${to}" d="${curveThrough(points)}"/>`;
}

/** Each inner point pulls on a curve between the midpoints of its two segments. */
function curveThrough(points: Graph['edges'][number]['points']): string {
  const commands = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0 || !next) return `${index === 0 ? 'M' : 'L'}${x} ${y}`;
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return commands.join('');
}

function renderNode(node: Graph['nodes'][number]): Html {
  const { id, steps = [id], kind, status, title, detail, x, y, width, height } = node;
  return markup`<g class="node ${kind}" data-node="${id}" data-steps="${steps.join(' ')}" data-status="${status}" transform="translate(${x} ${y})">
    <rect width="${width}" height="${height}" rx="${kind === 'input' ? height / 2 : 7}"/>
    <text class="title" x="${width / 2}" y="19">${title}</text>
    <text class="detail" x="${width / 2}" y="34">${detail}</text>
  </g>`;
}
