import { byId } from '../../../audit/report/browser/dom.ts';
import { centreGraph } from '../../../audit/report/browser/interact.ts';
import { deselect } from '../../../audit/report/browser/selection.ts';
import { markup } from '../../../audit/report/render/html.ts';
import { documentTitle } from '../../../audit/report/wording.ts';
import type { ShownRun } from '../wire.ts';
import { shownRunId } from './address.ts';
import { announce, create, focusOn, parse, part, renderError } from './elements.ts';
import { homeView } from './home.ts';
import { follow, liveView, readRun } from './live-run.ts';
import { renderTurns } from './run-frame.ts';
import { isAtWork, refreshRuns, titleOf } from './run-list.ts';
import { settledView } from './settled-run.ts';

let showing = new AbortController();

/** Shows what the address names, and stops all that the last view was waiting for. */
export function showView(): void {
  showing.abort();
  showing = new AbortController();
  const { signal } = showing;
  const id = shownRunId();
  refreshRuns();
  if (id === undefined) return mount(homeView(signal), 'Heddle', true);
  byId('view')!.setAttribute('aria-busy', 'true');
  showRun(id, signal).catch((error: unknown) => {
    if (!signal.aborted) mount(errorView(error), 'Heddle', true);
  });
}

async function showRun(id: string, signal: AbortSignal): Promise<void> {
  const show = (view: HTMLElement, run: ShownRun, takesFocus: boolean): void => {
    signal.throwIfAborted();
    view.prepend(parse(renderTurns(run)));
    mount(view, documentTitle(titleOf(run)), takesFocus);
  };
  const run = await readRun(id, signal);
  if (!isAtWork(run)) return show(await settledView(run, signal, showView), run, true);

  const live = liveView(run);
  show(live, run, true);
  const settled = await follow(run, live, signal);
  refreshRuns();
  const view = await settledView(settled, signal, showView);
  show(view, settled, !byId('runs')!.contains(document.activeElement));
  announce(settled.status === 'ok' ? 'The answer is ready.' : `The run's status is ${settled.status}.`);
}

function mount(view: HTMLElement, title: string, takesFocus: boolean): void {
  const main = byId('view')!;
  deselect();
  main.replaceChildren(view);
  main.removeAttribute('aria-busy');
  document.title = title;
  scrollTo(0, 0);
  centreGraph();
  if (takesFocus) focusView();
}

export function focusView(): void {
  const main = byId('view')!;
  const question = main.querySelector<HTMLElement>('.home textarea');
  if (question) question.focus();
  else focusOn(main.querySelector('h1') ?? main);
}

function errorView(error: unknown): HTMLElement {
  const view = create(markup`<div class="home">
    <h1>This run cannot be shown</h1>
    ${renderError(error)}
    <div class="actions"><button type="button" class="button">Try again</button></div>
  </div>`);
  part(view, 'button').onclick = showView;
  return view;
}
