import { shortHash } from '../../adapters/store/hash.ts';
import type { RunResult, Usage } from '../../core/contracts/run.ts';
import { describeError, type ErrorReport } from '../../core/errors/fabric-error.ts';
import { count } from '../../core/grounding/count.ts';
import { renderMarkdown } from './markdown.ts';
import { renderQuestion } from './questions.ts';
import { print, printError } from './streams.ts';
import { printable, styleOf, type Style } from './style.ts';
import { wrapAfter } from './wrap.ts';

const SEE_CHART = 'See the chart with `heddle report last`, or save it with `--out chart.svg`.';

/**
 * The answer, its warnings, its errors, how it was computed, any questions, and the run that holds it.
 * `resume` is what follows `heddle resume` to name the run.
 */
export function printResult(result: RunResult, resume: readonly string[] = [result.run_id]): void {
  const style = styleOf(process.stdout);
  const opening = [
    renderMarkdown(result.answer.text, style),
    hasChart(result) ? wrapAfter('', SEE_CHART, style.width) : '',
    renderWarnings(withoutEchoes(result), style),
  ];
  for (const section of opening.filter(Boolean)) print(`${section}\n`);
  for (const error of result.errors) printError(`${renderError(error, styleOf(process.stderr))}\n`);
  if (result.method.length > 0) print(`${renderMethod(result.method, style)}\n`);
  for (const question of result.pending ?? []) print(`${renderQuestion(question, resume, style)}\n`);
  print(style.dim(describeRun(result)));
}

function hasChart({ steps }: RunResult): boolean {
  return steps.some(({ outputs }) => Object.values(outputs).some(({ type }) => type === 'chart'));
}

function renderError(error: ErrorReport, { red, width }: Style): string {
  return wrapAfter(`${red('Error:')} `, printable(describeError(error)), width);
}

/** A failure that was let pass, and then ended the run after all, is told once: as the error. */
function withoutEchoes({ warnings, errors }: RunResult): string[] {
  return warnings.filter((warning) => !errors.some(({ message }) => warning.endsWith(`went on: ${message}`)));
}

export function renderWarnings(warnings: readonly string[], { yellow, width }: Style): string {
  return warnings.map((warning) => wrapAfter(`${yellow('Warning:')} `, printable(warning), width)).join('\n');
}

export function renderMethod(method: readonly string[], { bold, width }: Style): string {
  return [bold('How it was computed'), ...method.map((line) => wrapAfter('- ', printable(line), width))].join(
    '\n',
  );
}

export function describeRun({
  run_id,
  head,
  status,
  usage,
}: Pick<RunResult, 'run_id' | 'head' | 'status' | 'usage'>): string {
  return [
    `Run ${run_id}`,
    `hash ${shortHash(head)}`,
    ...(status === 'ok' ? [] : [status]),
    ...(usage.llm_calls > 0 ? describeUsage(usage) : []),
  ].join(' · ');
}

export function describeUsage({
  llm_calls,
  input_tokens,
  output_tokens,
  cost_usd,
  estimated,
}: Usage): string[] {
  return [
    count(llm_calls, 'model call'),
    `${estimated ? 'about ' : ''}${count(input_tokens + output_tokens, 'token')}`,
    describeCost(cost_usd),
  ];
}

export function describeCost(dollars: number | null): string {
  if (dollars === null) return 'cost unknown';
  if (dollars > 0 && dollars < 0.0001) return 'under $0.0001';
  return `$${dollars.toFixed(dollars > 0 && dollars < 1 ? 4 : 2)}`;
}
