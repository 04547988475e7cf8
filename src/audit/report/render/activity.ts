import type { Message } from '../../../core/contracts/model.ts';
import type { Usage } from '../../../core/contracts/run.ts';
import { count } from '../../../core/grounding/count.ts';
import { formatValue } from '../../../core/grounding/formats.ts';
import type { Lane, ModelCall, Repair } from '../model.ts';
import { cost, duration, withToolCalls } from '../wording.ts';
import { markup, type Content, type Html } from './html.ts';
import { badge, problems, section } from './parts.ts';

const SPAN_NAMES = { code: 'code', model: 'model call', refused: 'refused reply' };
/** In percent, so that the briefest work still shows. */
const MIN_SPAN_WIDTH = 0.4;
const MAX_INDENT = 3;

export function renderTimeline(lanes: readonly Lane[], totalMs: number): Content {
  if (lanes.length === 0) return null;
  const kinds = new Set<string>(lanes.flatMap(({ spans }) => spans.map(({ kind }) => kind)));
  const keys = Object.entries(SPAN_NAMES).map(
    ([kind, name]) => kinds.has(kind) && markup`<li class="swatch ${kind}">${name}</li>`,
  );
  const body = markup`<ol class="lanes">${lanes.map((lane) => renderLane(lane, totalMs))}</ol>
    <p class="axis quiet"><span>0</span><span>${duration(totalMs)}</span></p>
    <ul class="legend">${keys}</ul>`;
  return section('timeline', 'Timeline', body, 'What each agent did, and when.');
}

function renderLane({ name, depth, detail, instruction, spans }: Lane, totalMs: number): Html {
  const share = (ms: number): number => (100 * ms) / Math.max(totalMs, 1);
  const bars = spans.map(({ kind, label, at, ms }) => {
    const width = Math.max(share(ms), MIN_SPAN_WIDTH);
    const x = Math.min(share(at), 100 - width);
    return markup`<rect class="${kind}" x="${x.toFixed(2)}%" y="3" width="${width.toFixed(2)}%" height="16" rx="2"><title>${label}, ${duration(ms)}</title></rect>`;
  });
  const calls = spans.filter(({ kind }) => kind !== 'code').length;
  return markup`<li>
    <p data-depth="${Math.min(depth, MAX_INDENT)}"><span class="name">${name}</span> <span class="quiet">${detail}</span></p>
    <svg height="22" role="img" aria-label="${count(calls, 'model call')} and ${count(spans.length - calls, 'run')} of code">${bars}</svg>
    ${instruction && markup`<p class="instruction quiet">${instruction}</p>`}
  </li>`;
}

export function renderRepairs(repairs: readonly Repair[]): Content {
  const items = repairs.map(
    ({ path, reply, problems: found }) => markup`<article class="entry repair">
      <h3>${path} ${badge('refused')}</h3>
      ${reply !== null && transcript(reply)}
      ${problems(found)}
    </article>`,
  );
  return (
    items.length > 0 &&
    section('repairs', 'Repairs', items, 'Replies that were refused, and why. Nothing in them is a result.')
  );
}

export function renderCalls(calls: readonly ModelCall[]): Content {
  return (
    calls.length > 0 && section('calls', 'Model calls', calls.map(renderCall), 'Each prompt and its reply.')
  );
}

function renderCall({ path, model, ms, verdict, messages, reply, usage }: ModelCall): Html {
  const tokens =
    usage && `${usage.estimated ? 'about ' : ''}${count(usage.input_tokens + usage.output_tokens, 'token')}`;
  const price = usage && (usage.cost_usd === null ? 'cost unknown' : cost(usage.cost_usd));
  return markup`<details class="entry call">
    <summary>
      <span class="name">${path}</span> <span class="quiet">${model}</span> ${verdict !== 'answered' && badge(verdict)}
      <span class="quiet rows">${[tokens, price, duration(ms)].filter(Boolean).join(' · ')}</span>
    </summary>
    ${messages.map((message) => markup`<h3>${message.role}</h3>${transcript(textOf(message))}`)}
    <h3>${verdict === 'failed' ? 'failure' : 'reply'}</h3>${transcript(reply)}
  </details>`;
}

function textOf(message: Message): string {
  return withToolCalls(message.content, (message.role === 'assistant' && message.tool_calls) || []);
}

function transcript(text: string): Html {
  return markup`<pre class="transcript">${text || '(empty)'}</pre>`;
}

export function renderSpend(usage: Usage, ms: number): Html {
  const tokens = (amount: number): string => `${usage.estimated ? '≈ ' : ''}${formatValue(amount)}`;
  const ofModels = [
    ['Tokens in', tokens(usage.input_tokens)],
    ['Tokens out', tokens(usage.output_tokens)],
    ['Cost', cost(usage.cost_usd)],
  ];
  const figures = [
    ['Time', duration(ms)],
    ['Model calls', formatValue(usage.llm_calls)],
    ...(usage.llm_calls > 0 ? ofModels : []),
  ];
  const body = markup`<dl class="figures">${figures.map(([name, value]) => markup`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
  return section('spend', 'Spend', body, usage.estimated && 'Some token counts are estimates.');
}
