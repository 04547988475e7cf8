import { all, byId, centreIn } from './dom.ts';

export function selected(): HTMLElement | undefined {
  return all('.claim[aria-current]')[0];
}

/** Lights up a claim's lineage, and fills the panel from the page's own templates and tables. */
export function select(button: HTMLElement): void {
  const { claim = '' } = button.dataset;
  const template = byId<HTMLTemplateElement>(`claim-${claim}`);
  if (!template || button === selected()) return;
  const { step = '', lineage = '' } = template.dataset;
  const ids = lineage.split(' ').filter(Boolean);
  selected()?.removeAttribute('aria-current');
  button.setAttribute('aria-current', 'true');

  const table = tableHolding(claim);
  byId('panel-body')!.replaceChildren(template.content.cloneNode(true), ...table, trailOf(ids));
  showPanel(true);
  byId('panel')!.scrollTo(0, 0);
  for (const cell of all('#panel .cited')) centreIn(cell.closest('.scroll')!, cell);
  light(new Set(ids), step);
  byId('announcement')!.textContent = all('#panel .value, #panel .source')
    .map(({ textContent }) => textContent)
    .join(', ');
}

export function deselect(): void {
  if (!selected()) return;
  selected()?.removeAttribute('aria-current');
  showPanel(false);
  light(new Set(), '');
}

function showPanel(isShown: boolean): void {
  byId('panel')!.hidden = !isShown;
  document.documentElement.classList.toggle('tracing', isShown);
}

function tableHolding(claim: string): Element[] {
  const cell = `[data-claims~="${claim}"]`;
  const copy = all(`#steps ${cell}`)[0]?.closest('.result')?.cloneNode(true);
  if (!(copy instanceof Element)) return [];
  copy.querySelector(cell)?.classList.add('cited');
  return [copy];
}

/** From the step that made the value back to the inputs. */
function trailOf(ids: readonly string[]): Element {
  const trail = document.createElement('ol');
  trail.className = 'trail';
  for (const id of ids) {
    const brief = byId<HTMLTemplateElement>(`brief-${id}`);
    if (brief) trail.prepend(brief.content.cloneNode(true));
  }
  return trail;
}

function light(ids: ReadonlySet<string>, origin: string): void {
  const lit = new Set<string | undefined>();
  for (const node of all<SVGElement>('#graph .node')) {
    const steps = node.dataset.steps?.split(' ') ?? [];
    if (steps.some((step) => ids.has(step))) lit.add(node.dataset.node);
    node.classList.toggle('lit', lit.has(node.dataset.node));
    node.classList.toggle('origin', steps.includes(origin));
  }
  for (const edge of all<SVGElement>('#graph .edge')) {
    const { from = '', to = '' } = edge.dataset;
    edge.classList.toggle('lit', lit.has(from) && lit.has(to) && !edge.classList.contains('order'));
  }
  const focus = all('#graph .origin')[0] ?? all('#graph .node.lit').at(-1);
  if (focus) centreIn(byId('graph')!, focus, all('#graph .node.lit'));
}
