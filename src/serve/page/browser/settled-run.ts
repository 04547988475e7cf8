import { all } from '../../../audit/report/browser/dom.ts';
import { Html, markup } from '../../../audit/report/render/html.ts';
import { failure, section } from '../../../audit/report/render/parts.ts';
import { FabricError } from '../../../core/errors/fabric-error.ts';
import type { Conversation, ShownRun } from '../wire.ts';
import { addActions, cancelAction, downloadAction, verifyAction } from './actions.ts';
import { runPath, send } from './api.ts';
import { composer, hasModel } from './composer.ts';
import { create, parse, part } from './elements.ts';
import { answerForm } from './pause.ts';
import { plainRun } from './run-frame.ts';

/** A run that has ended or paused: its report, with the controls that a file cannot have. */
export async function settledView(
  run: ShownRun,
  signal: AbortSignal,
  reload: () => void,
): Promise<HTMLElement> {
  const report = await reportOf(run, signal);
  const view = report === undefined ? unstartedView(run) : reportView(report);
  const isPaused = run.status === 'paused';
  const conversation = isPaused ? null : run.conversation;
  addActions(view, [
    ...(conversation ? [{ label: 'Follow up', perform: () => part(view, '#question').focus() }] : []),
    ...(report === undefined ? [] : [downloadAction(run, report)]),
    ...(report !== undefined && ['ok', 'partial', 'failed'].includes(run.status) ? [verifyAction(run)] : []),
    ...(isPaused ? [cancelAction(run, reload)] : []),
  ]);
  if (isPaused) addAnswerForms(view, run, reload);
  if (conversation) part(view, '.reading').append(followUp(conversation, signal));
  return view;
}

/** The forms take the place of the command that answers, and of an answer that is yet to come. */
function addAnswerForms(view: HTMLElement, { run_id: id, pending }: ShownRun, afterwards: () => void): void {
  view.querySelector('#pending .resume')?.remove();
  view.querySelector('.absent')?.closest('section')?.remove();
  const entries = all('#pending .entry', view);
  pending.forEach((question, index) => entries[index]?.append(answerForm(id, question, afterwards)));
}

/** Undefined for a run that ended before it had a record. */
async function reportOf({ run_id: id, status }: ShownRun, signal: AbortSignal): Promise<string | undefined> {
  try {
    return await (await send(`${runPath(id)}/report`, { signal })).text();
  } catch (error) {
    const mayLackRecord = status === 'cancelled' || status === 'failed';
    if (mayLackRecord && FabricError.is(error) && error.category === 'usage') return undefined;
    throw error;
  }
}

/** The server has escaped every text in a report. Only its content is taken, without its script. */
function reportView(report: string): HTMLElement {
  const view = document.createElement('div');
  view.append(...part(parse(new Html(report)), 'main').children);
  return view;
}

function unstartedView(run: ShownRun): HTMLElement {
  const notice = markup`<p class="notice">This run ${run.status === 'failed' ? 'failed' : 'was cancelled'} before it began.</p>`;
  return plainRun(run, markup`<section>${notice}${run.errors.map(failure)}</section>`);
}

function followUp({ id, files }: Conversation, signal: AbortSignal): HTMLElement {
  const remark = [
    files.length > 0 && `It keeps ${new Intl.ListFormat('en-GB').format(files)}.`,
    !hasModel() && 'Rules read each question alone, so ask it in full.',
  ].filter(Boolean);
  const element = create(section('follow-up', 'Follow up', null, remark.join(' ')));
  const prompt = { label: 'Follow-up question', placeholder: 'Ask another question', conversation: id };
  part(element, '.body').append(composer(prompt, signal));
  return element;
}
