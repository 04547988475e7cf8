import { byId } from '../../../audit/report/browser/dom.ts';
import { markup, type Content, type Html } from '../../../audit/report/render/html.ts';
import { failure } from '../../../audit/report/render/parts.ts';
import { FabricError, messageOf } from '../../../core/errors/fabric-error.ts';

/** A template is inert: nothing in it runs or loads until it is put in the page. */
export function parse(content: Content): DocumentFragment {
  const template = document.createElement('template');
  template.innerHTML = markup`${content}`.markup;
  return template.content;
}

export function create<Made extends HTMLElement = HTMLElement>(html: Html): Made {
  return document.adoptNode(parse(html).firstElementChild as Made);
}

export function fill(element: Element, content: Content): void {
  element.replaceChildren(parse(content));
}

/** A part that `root` is known to have. */
export function part<Found extends HTMLElement = HTMLElement>(root: ParentNode, selector: string): Found {
  return root.querySelector<Found>(selector)!;
}

/** Says something to a screen reader only. */
export function announce(text: string): void {
  byId('news')!.textContent = text;
}

export function focusOn(element: HTMLElement): void {
  element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

export function renderError(error: unknown): Html {
  const known = FabricError.is(error) ? error : new FabricError('execution', messageOf(error));
  return failure(known.toJSON());
}

/**
 * Does what a control asks for, once at a time, and shows a failure in `alert`. The control is not
 * disabled meanwhile, since that would lose the keyboard's focus.
 */
export function attempt(control: Element, alert: Element, work: () => Promise<void>): void {
  if (control.hasAttribute('aria-busy')) return;
  control.setAttribute('aria-busy', 'true');
  alert.replaceChildren();
  work()
    .catch((error: unknown) => fill(alert, renderError(error)))
    .finally(() => control.removeAttribute('aria-busy'));
}
