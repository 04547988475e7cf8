import { all, byId } from '../../../audit/report/browser/dom.ts';
import { markup, type Html } from '../../../audit/report/render/html.ts';
import { badge } from '../../../audit/report/render/parts.ts';
import type { ListedRun } from '../wire.ts';
import { fragmentOf, shownRunId } from './address.ts';
import { get } from './api.ts';
import { fill, renderError } from './elements.ts';

const PAGE_SIZE = 30;
const POLL_MS = 3000;
const WHEN = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
});

interface Listing {
  runs: ListedRun[];
  next_cursor: string | null;
}

let pages = 1;
let requests = 0;
let shown = '';
let poll: number | undefined;

export function titleOf({ question, target }: ListedRun): string {
  return question || target || 'A plan';
}

export function isAtWork({ status }: ListedRun): boolean {
  return status === 'queued' || status === 'running';
}

export function showOlderRuns(): void {
  pages++;
  refreshRuns();
}

/** Reads the list again, and goes on doing so while a run in it is at work. */
export function refreshRuns(): void {
  const request = ++requests;
  clearTimeout(poll);
  markCurrent();
  readPages().then(
    ({ runs, next_cursor: next }) => {
      if (request !== requests) return;
      show(
        runs.length > 0
          ? markup`<ul>${runs.map(renderRun)}</ul>`
          : markup`<p class="quiet">Each question that is asked will be kept here.</p>`,
      );
      byId('older')!.hidden = next === null;
      if (runs.some(isAtWork)) poll = setTimeout(refreshRuns, POLL_MS);
    },
    (error: unknown) => {
      if (request === requests && all('#run-list a').length === 0) show(renderError(error));
    },
  );
}

async function readPages(): Promise<Listing> {
  const listing = await get<Listing>(`runs?limit=${PAGE_SIZE}`);
  for (let page = 1; page < pages && listing.next_cursor !== null; page++) {
    const older = await get<Listing>(
      `runs?limit=${PAGE_SIZE}&cursor=${encodeURIComponent(listing.next_cursor)}`,
    );
    listing.runs.push(...older.runs);
    listing.next_cursor = older.next_cursor;
  }
  return listing;
}

function show(html: Html): void {
  if (html.markup === shown) return;
  shown = html.markup;
  const focused = all<HTMLAnchorElement>('#run-list a:focus')[0]?.hash;
  fill(byId('run-list')!, html);
  all<HTMLAnchorElement>('#run-list a')
    .find(({ hash }) => hash === focused)
    ?.focus();
  markCurrent();
}

function markCurrent(): void {
  const current = fragmentOf(shownRunId() ?? '');
  for (const link of all<HTMLAnchorElement>('#run-list a'))
    if (link.hash === current) link.setAttribute('aria-current', 'page');
    else link.removeAttribute('aria-current');
}

function renderRun(run: ListedRun): Html {
  const { run_id: id, status, created_at: at } = run;
  const time = new Date(at);
  return markup`<li><a href="${fragmentOf(id)}">
    <span class="asked">${titleOf(run)}</span>
    <span class="quiet">${!Number.isNaN(time.getTime()) && markup`<time datetime="${at}">${WHEN.format(time)}</time>`} ${status !== 'ok' && badge(status)}</span>
  </a></li>`;
}
