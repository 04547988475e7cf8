import { byId, closest } from '../../../audit/report/browser/dom.ts';
import { listenToReport } from '../../../audit/report/browser/interact.ts';
import { focusOn } from './elements.ts';
import { refreshRuns, showOlderRuns } from './run-list.ts';
import { askForToken, currentToken } from './token.ts';
import { focusView, showView } from './view.ts';

const app = byId('app')!;
const toggle = byId('toggle-runs')!;

/** On a narrow screen the list of runs is folded away. */
function unfoldRuns(isUnfolded: boolean): void {
  toggle.setAttribute('aria-expanded', String(isUnfolded));
  app.classList.toggle('browsing', isUnfolded);
}

function onLinkClick(event: MouseEvent): void {
  const fragment = closest(event.target, 'a[href^="#"]')?.getAttribute('href');
  if (!fragment) return;
  if (fragment.startsWith('#/')) return unfoldRuns(false);
  // The fragment names the run, so a link within its report must leave it alone.
  event.preventDefault();
  const entry = byId(fragment.slice(1));
  if (entry) focusOn(entry);
}

function start(): void {
  app.hidden = false;
  listenToReport();
  document.addEventListener('click', onLinkClick);
  addEventListener('hashchange', showView);
  addEventListener('focus', refreshRuns);
  toggle.onclick = (): void => unfoldRuns(!app.classList.contains('browsing'));
  byId('skip')!.onclick = focusView;
  byId('older')!.onclick = showOlderRuns;
  showView();
}

if (app.hasAttribute('data-needs-token') && currentToken() === null) void askForToken().then(start);
else start();
