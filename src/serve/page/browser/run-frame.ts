import { markup, type Content } from '../../../audit/report/render/html.ts';
import { badge, headline } from '../../../audit/report/render/parts.ts';
import type { ShownRun } from '../wire.ts';
import { fragmentOf } from './address.ts';
import { create } from './elements.ts';
import { titleOf } from './run-list.ts';

/** A run that has no report, set as one would be. */
export function plainRun(run: ShownRun, body: Content): HTMLElement {
  return create(markup`<div><div class="findings"><div class="reading">
    <header class="masthead">${headline(titleOf(run))}<ul class="summary quiet"><li>${badge(run.status)}</li></ul></header>
    ${body}
  </div></div></div>`);
}

/** The questions of a run's conversation, if there are others. */
export function renderTurns(run: ShownRun): Content {
  const turns = run.conversation?.turns ?? [];
  const questions = turns.some(({ run_id: id }) => id === run.run_id) ? turns : [...turns, run];
  const links = questions.map(
    ({ run_id: id, question }) =>
      markup`<li><a href="${fragmentOf(id)}"${id === run.run_id && markup` aria-current="page"`}>${question || id}</a></li>`,
  );
  return (
    links.length > 1 && markup`<nav class="turns" aria-label="This conversation"><ol>${links}</ol></nav>`
  );
}
