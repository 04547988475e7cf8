import { markup, type Content } from '../../../audit/report/render/html.ts';
import { badge, problems } from '../../../audit/report/render/parts.ts';
import { describeActivity, PURPOSES } from '../../../fabric/events/activity.ts';
import type { RunEvent } from '../../../core/contracts/events.ts';
import { announce, create, parse } from './elements.ts';

/** Beyond this, the oldest lines that are done make way. The report has them all. */
const MAX_LINES = 40;

/** A list of what a run does, which grows as its events arrive. */
export class Progress {
  readonly element = create(markup`<ol class="progress"></ol>`);
  /** The lines of the steps and model calls that are under way, by path. */
  private readonly open = new Map<string, HTMLElement>();
  private reading: HTMLElement | undefined;

  show(event: RunEvent): void {
    this.reading?.classList.remove('open');
    const activity = describeActivity(event);
    switch (event.type) {
      case 'run_started':
        // A resumed run tells its story again from the start.
        this.element.replaceChildren();
        return this.open.clear();
      case 'input_started':
        this.reading = this.add(activity, 'open');
        return;
      case 'step_started':
      case 'model_called':
        this.finish(event.path, 'ok');
        this.open.set(event.path, this.add(activity, 'open'));
        return;
      case 'step_finished':
        return this.finish(event.path, event.status);
      case 'model_finished':
        return this.finish(event.path, event.error === null ? 'ok' : 'failed');
      case 'reply_rejected':
        this.add(
          `Refused the model's ${PURPOSES[event.purpose].reply}`,
          'refused',
          problems(event.problems.slice(0, 1)),
        );
        return;
      default:
        if (activity) this.add(activity, '');
    }
  }

  private add(text: string | undefined, state: string, detail?: Content): HTMLElement {
    const line = create(markup`<li class="${state}">${text} ${detail}</li>`);
    this.element.append(line);
    if (this.element.childElementCount > MAX_LINES)
      this.element.querySelector(':scope > :not(.open)')?.remove();
    announce(text ?? '');
    return line;
  }

  private finish(path: string, status: string): void {
    const line = this.open.get(path);
    this.open.delete(path);
    line?.classList.remove('open');
    if (status !== 'ok') line?.append(parse(badge(status)));
  }
}
