import { markup, type Html } from '../../../audit/report/render/html.ts';
import { list, problems } from '../../../audit/report/render/parts.ts';
import type { Verification } from '../../../audit/verify/verification.ts';
import { describeChecks, HEADLINES } from '../../../audit/verify/wording.ts';
import type { ListedRun } from '../wire.ts';
import { post, runPath } from './api.ts';
import { attempt, create, fill, part } from './elements.ts';

/** Long enough for a browser to have begun the download. */
const DOWNLOAD_MS = 60_000;

export interface Action {
  label: string;
  /** `outcome` is the place under the buttons. */
  perform(outcome: HTMLElement): Promise<void> | void;
}

export function addActions(view: HTMLElement, actions: readonly Action[]): void {
  const row = create(markup`<div class="actions"></div>`);
  const outcome = create(markup`<div class="outcome" role="status"></div>`);
  for (const action of actions) {
    const button = create(markup`<button type="button" class="button">${action.label}</button>`);
    button.onclick = (): void => attempt(button, outcome, async () => action.perform(outcome));
    row.append(button);
  }
  part(view, '.masthead').append(row, outcome);
}

export function cancelAction({ run_id: id }: ListedRun, afterwards: () => void): Action {
  return { label: 'Cancel the run', perform: () => post(`${runPath(id)}/cancel`).then(afterwards) };
}

export function downloadAction({ run_id: id }: ListedRun, report: string): Action {
  return {
    label: 'Download the report',
    perform() {
      const url = URL.createObjectURL(new Blob([report], { type: 'text/html' }));
      create(markup`<a href="${url}" download="${id}.html"></a>`).click();
      setTimeout(() => URL.revokeObjectURL(url), DOWNLOAD_MS);
    },
  };
}

export function verifyAction({ run_id: id }: ListedRun): Action {
  return {
    label: 'Verify',
    async perform(outcome) {
      fill(outcome, markup`<p class="quiet">Computing every step again…</p>`);
      fill(outcome, renderVerification(await post<Verification>(`${runPath(id)}/verify`)));
    },
  };
}

function renderVerification({ status, problem, checked, notes }: Verification): Html {
  if (status === 'verified')
    return markup`<div class="note verified"><strong>Verified</strong>${list([...describeChecks(checked!), ...notes])}</div>`;
  return markup`<div class="failure"><p><strong>Not verified:</strong> ${HEADLINES[status]}.</p>${problem && problems([problem])}</div>`;
}
