import { count } from '../../../core/grounding/count.ts';
import { forShell } from '../../save/command.ts';
import type { Report, RunSummary } from '../model.ts';
import { renderCalls, renderRepairs, renderSpend, renderTimeline } from './activity.ts';
import { renderAnswer } from './answer.ts';
import { markup, type Html } from './html.ts';
import { renderLegend, renderLineage } from './lineage.ts';
import { badge, facts, failure, headline, list, section } from './parts.ts';
import { renderPayload, renderPending } from './program.ts';
import { renderCharts, renderInputs, renderSteps } from './work.ts';

const NOTICES: Record<Exclude<RunSummary['status'], 'ok'>, string> = {
  partial: 'Part of this run failed, so the answer may be incomplete.',
  failed: 'This run failed.',
  cancelled: 'This run was cancelled before it ended.',
  paused: 'This run is paused until a person answers.',
  unfinished: 'This run has no ending: it crashed, or it is still going. Below is what it recorded.',
};

/** A report's content, for the body of a page that holds its style and script. */
export function renderReport(report: Report): Html {
  const { run, warnings, assumptions } = report;
  return markup`<div class="report">
    <header class="imprint"><span class="brand">Heddle</span> <a href="#verify">Run ${run.id}</a></header>
    <main>
      <div class="findings">
        <div class="reading">
          ${renderHeading(report)}
          ${renderOutcome(report)}
          ${renderPending(report.pending, run.id)}
          ${renderCharts(report.charts)}
          ${warnings.length > 0 && section('warnings', 'Warnings', list(warnings))}
          ${assumptions.length > 0 && section('assumptions', 'Assumptions and constants', list(assumptions))}
        </div>
        ${renderLineage(report)}
      </div>
      <div class="record">
        ${renderPayload(report.payload)}
        ${renderInputs(report.inputs)}
        ${renderSteps(report.steps)}
        ${renderTimeline(report.timeline, run.ms)}
        ${renderRepairs(report.repairs)}
        ${renderCalls(report.calls)}
        ${renderSpend(report.usage, run.ms)}
        ${renderVerification(run)}
      </div>
    </main>
  </div>`;
}

function renderHeading({ run, steps, usage }: Report): Html {
  const { title, startedAt, status } = run;
  const summary = [
    markup`<time datetime="${startedAt}">${startedAt.slice(0, 10)} ${startedAt.slice(11, 16)} UTC</time>`,
    count(steps.filter(({ earlierRun }) => !earlierRun).length, 'step'),
    usage.llm_calls > 0 ? count(usage.llm_calls, 'model call') : 'no model calls',
  ];
  return markup`<header class="masthead">
    ${headline(title)}
    <ul class="summary quiet">${summary.map((fact) => markup`<li>${fact}</li>`)}${status !== 'ok' && markup`<li>${badge(status)}</li>`}</ul>
  </header>`;
}

function renderOutcome({ run: { status }, answer, errors }: Report): Html {
  const written = answer.text.trim()
    ? renderAnswer(answer)
    : markup`<p class="quiet absent">There is no answer.</p>`;
  return markup`<section id="answer" aria-labelledby="answer-title">
    <h2 id="answer-title">Answer</h2>
    ${status !== 'ok' && markup`<p class="notice">${NOTICES[status]}</p>`}
    <div class="prose">${written}</div>
    ${renderLegend(answer.claims)}
  </section>
  ${errors.length > 0 && section('errors', 'Errors', errors.map(failure))}`;
}

function renderVerification({ id, bundle, head, asOf, versions }: RunSummary): Html {
  const where =
    bundle === undefined
      ? markup`On another machine, replace the id with a bundle from <code>heddle export</code>.`
      : 'Run it in the folder that holds the bundle.';
  const body = markup`<p>This page proves nothing by itself. With the run's record, this command computes every step again
    and compares the results. It needs no model and no key.</p>
    <pre class="command">heddle verify ${bundle === undefined ? id : forShell(bundle)} --head ${head}</pre>
    <p>${where}</p>
    ${facts([
      ['Head', markup`<span class="hash">${head}</span>`],
      ['As of', asOf],
      ['Made with', versions.join(', ')],
    ])}`;
  return section('verify', 'Verify', body);
}
