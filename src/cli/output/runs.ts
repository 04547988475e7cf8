import type { ListedRun, RunList } from '../../audit/runs/list.ts';
import type { Overview } from '../../audit/runs/overview.ts';
import type { Usage } from '../../core/contracts/run.ts';
import { count } from '../../core/grounding/count.ts';
import { formatValue } from '../../core/grounding/formats.ts';
import { listSome } from '../../core/values/list-some.ts';
import { describeDuration, describeTime, oneLine } from './measures.ts';
import { describeCost } from './result.ts';
import type { Style } from './style.ts';
import { renderTable } from './table.ts';

const MAX_QUESTION_CHARS = 100;
/** Below this, the start is left out: an id says it too. */
const WIDE = 130;

export function renderRuns({ runs, total }: RunList, style: Style): string {
  const fitted = (cells: string[]): string[] =>
    cells.filter((_, index) => index !== 2 || style.width >= WIDE);
  const header = ['Run', 'Status', 'Started (UTC)', 'Took', 'Spend', 'Question'];
  const table = renderTable(fitted(header), runs.map(cellsOf).map(fitted), style);
  if (runs.length === total) return table;
  return `${table}\n\n${style.dim(`The newest ${formatValue(runs.length)} of ${count(total, 'run')}. Use --limit for more.`)}`;
}

function cellsOf(run: ListedRun): string[] {
  if (run.status === 'damaged') return [run.run_id, run.status, '', '', '', oneLine(run.problem)];
  const { run_id, status, started_at, ms, usage } = run;
  return [
    run_id,
    status,
    describeTime(started_at),
    describeDuration(ms),
    describeSpend(usage),
    oneLine(describeWork(run), MAX_QUESTION_CHARS),
  ];
}

function describeWork({ question, workflow, waiting_for: waits = [] }: Overview): string {
  const work = workflow && question !== `run ${workflow}` ? `${workflow}: ${question}` : question;
  return waits.length > 0 ? `${work}, waiting for: ${listSome(waits, 1)}` : work;
}

function describeSpend({ llm_calls, input_tokens, output_tokens, cost_usd }: Usage): string {
  if (llm_calls === 0) return 'no model';
  const tokens = count(input_tokens + output_tokens, 'token');
  return cost_usd === null ? tokens : `${tokens}, ${describeCost(cost_usd)}`;
}
