import { markup } from '../../../audit/report/render/html.ts';
import { badge, section } from '../../../audit/report/render/parts.ts';
import { FabricError } from '../../../core/errors/fabric-error.ts';
import type { ShownRun } from '../wire.ts';
import { addActions, cancelAction } from './actions.ts';
import { get, runPath } from './api.ts';
import { fill, part } from './elements.ts';
import { eventsOf } from './event-stream.ts';
import { Progress } from './progress.ts';
import { plainRun } from './run-frame.ts';
import { isAtWork } from './run-list.ts';

const RETRY_MS = 1000;
const OFFLINE = 'The connection to the server was lost. Trying again…';

export function readRun(id: string, signal: AbortSignal): Promise<ShownRun> {
  return get<ShownRun>(`page/${runPath(id)}`, signal);
}

export function liveView(run: ShownRun): HTMLElement {
  const waiting = markup`<p class="waiting quiet" role="status">${waitingText(run)}</p>`;
  const view = plainRun(run, section('progress', 'Working', waiting));
  // The end of the stream brings the cancelled run's report.
  addActions(view, [cancelAction(run, () => undefined)]);
  return view;
}

function waitingText({ status }: ShownRun): string {
  return status === 'queued' ? 'Waiting for its turn…' : '';
}

/** Shows a run's events in its live view until it ends or pauses, through lost connections and restarts. */
export async function follow(run: ShownRun, view: HTMLElement, signal: AbortSignal): Promise<ShownRun> {
  const progress = new Progress();
  const waiting = part(view, '.waiting');
  waiting.before(progress.element);
  let last = 0;
  for (;;) {
    try {
      if (waiting.textContent === OFFLINE)
        waiting.textContent = waitingText(await readRun(run.run_id, signal));
      for await (const { seq, event } of eventsOf(run.run_id, last, signal)) {
        last = seq;
        waiting.textContent = '';
        if (event.type === 'run_started') fill(part(view, '.summary li'), badge('running'));
        progress.show(event);
      }
      const now = await readRun(run.run_id, signal);
      if (!isAtWork(now)) return now;
    } catch (error) {
      if (signal.aborted || (FabricError.is(error) && error.details[0]?.type === 'unknown_run')) throw error;
      waiting.textContent = OFFLINE;
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
