import { markup } from '../../../audit/report/render/html.ts';
import type { Pending } from '../../../core/contracts/run.ts';
import type { Json } from '../../../core/values/json.ts';
import { fieldFor } from './answer-field.ts';
import { post, runPath } from './api.ts';
import { attempt, create, part } from './elements.ts';

const SEND = markup`<button class="button primary">Answer</button>`;
const DECIDE = markup`<button class="button primary" value="approve">Approve</button> <button class="button" value="refuse">Refuse</button>`;

/** The form that answers one of a paused run's questions. */
export function answerForm(runId: string, question: Pending, afterwards: () => void): HTMLElement {
  const isApproval = question.kind === 'approval';
  const field = isApproval
    ? fieldFor({}, 'Reason, if you refuse', false)
    : fieldFor(question.schema ?? {}, 'Your answer');
  // Enter in a field presses a form's first button, which must not approve anything.
  const form = create(markup`<form class="reply" aria-label="${question.text}">
    ${isApproval && markup`<button disabled hidden></button>`}
    <div class="actions">${isApproval ? DECIDE : SEND}</div>
    <div role="alert"></div>
  </form>`);
  form.prepend(field.element);
  form.onsubmit = (event): void => {
    event.preventDefault();
    attempt(form, part(form, '[role=alert]'), async () => {
      const given = field.read();
      const answer = isApproval
        ? decision(event.submitter?.getAttribute('value') === 'approve', given)
        : (given ?? null);
      await post(`${runPath(runId)}/answer`, { answer, question: question.path });
      afterwards();
    });
  };
  return form;
}

function decision(approved: boolean, reason: Json | undefined): Json {
  return approved || reason === undefined ? approved : { approved, reason };
}
