import { all, byId, centreIn, closest } from './dom.ts';
import { deselect, select, selected } from './selection.ts';

/** Listens on the document, so it serves whichever report is in it at the time. */
export function listenToReport(): void {
  document.addEventListener('focusin', onFocus);
  document.addEventListener('click', onClick);
  document.addEventListener('keydown', ({ key }) => {
    if (key === 'Escape') close();
  });
  addEventListener('beforeprint', unfoldForPrint);
}

export function centreGraph(): void {
  for (const first of all('#graph .node').slice(0, 1)) centreIn(byId('graph')!, first);
}

function onFocus({ target }: FocusEvent): void {
  // A pointer selects when its click ends, or the sheet would open under it.
  const claim = closest(target, '.claim:focus-visible');
  if (!claim) return;
  select(claim);
  keepClearOfSheet(claim);
}

function onClick({ target, detail: clicks }: MouseEvent): void {
  const claim = closest(target, '.claim');
  if (claim) {
    select(claim);
    keepClearOfSheet(claim);
    // Enter leads into the panel, which Tab could reach only by selecting every later claim.
    if (clicks === 0) byId('panel')!.focus({ preventScroll: true });
  }
  if (closest(target, '#close')) close();
  const entry =
    closest(target, '[data-node]')?.dataset.node ??
    closest(target, '.trail a')?.getAttribute('href')?.slice(1);
  if (!entry) return;
  deselect();
  reveal(entry);
}

function unfoldForPrint(): void {
  const folded = all<HTMLDetailsElement>('details.step:not([open])');
  for (const step of folded) step.open = true;
  addEventListener('afterprint', () => folded.forEach((step) => (step.open = false)), { once: true });
}

function close(): void {
  // Focus goes back first, since focusing a claim selects it.
  if (byId('panel')?.contains(document.activeElement)) selected()?.focus();
  deselect();
}

function reveal(id: string): void {
  const entry = byId(id);
  if (entry instanceof HTMLDetailsElement) entry.open = true;
  entry?.scrollIntoView();
}

/** On a narrow screen the panel is a sheet, which must not hide the number that it explains. */
function keepClearOfSheet(claim: HTMLElement): void {
  const panel = byId('panel')!;
  if (getComputedStyle(panel).position !== 'fixed') return;
  const overlap =
    claim.getBoundingClientRect().bottom + claim.offsetHeight - panel.getBoundingClientRect().top;
  if (overlap > 0) scrollBy(0, overlap);
}
