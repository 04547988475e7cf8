import type { Change, Diff } from '../../audit/diff/diff.ts';
import type { Reading } from '../../audit/diff/numbers.ts';
import type { Difference } from '../../audit/diff/types.ts';
import { count } from '../../core/grounding/count.ts';
import { formatValue } from '../../core/grounding/formats.ts';
import { patternOf, plainPath } from '../../core/runtime/paths.ts';
import { groupBy } from '../../core/values/group-by.ts';
import { oneLine } from './measures.ts';
import type { Style } from './style.ts';
import { renderTable } from './table.ts';
import { wrap, wrapAfter } from './wrap.ts';

const MAX_CELL_CHARS = 60;
const MAX_REPEATS = 3;

export function renderDiff(diff: Diff, style: Style): string {
  const { a, b, changes, cause, differences } = diff;
  const heading = (label: string, { run_id, question, status }: Diff['a']): string =>
    wrapAfter(
      `${style.bold(label)}  `,
      [run_id, ...(status === 'ok' ? [] : [status]), oneLine(question)].join(' · '),
      style.width,
    );
  const section = (title: string, items: readonly Difference[]): string | false =>
    items.length > 0 &&
    [style.bold(title), ...linesOf(items).map((line) => wrapAfter('  - ', line, style.width))].join('\n');
  return [
    `${heading('A', a)}\n${heading('B', b)}`,
    wrap(verdictOf(diff), style.width),
    changes.length > 0 &&
      renderTable(['Number', 'A', 'B', 'Change', '%', 'Cause'], changes.map(cellsOf), style),
    section('First cause', cause ? [cause] : []),
    section(
      cause ? 'Other differences' : 'Differences',
      differences.filter((other) => other !== cause),
    ),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function verdictOf({ identical, same_wording, changes, unchanged }: Diff): string {
  if (identical) return 'The runs are identical: the same data, plan, params, code and answer.';
  if (changes.length === 0)
    return `No number changed.${same_wording ? '' : ' The answers are worded differently.'}`;
  const tally = (amount: number, what: string): string[] =>
    amount > 0 ? [`${formatValue(amount)} ${what}`] : [];
  const changed = changes.filter((change) => change.old && change.new).length;
  return `${[
    `${count(changed, 'number')} changed`,
    ...tally(changes.filter((change) => !change.new).length, 'only in A'),
    ...tally(changes.filter((change) => !change.old).length, 'only in B'),
    ...tally(unchanged, 'the same'),
  ].join(', ')}.`;
}

/** Of the differences in one repeated step, only the first few are told. */
function linesOf(items: readonly Difference[]): string[] {
  const groups = groupBy(items, (item) => (item.at.includes('[') ? patternOf(item.at) : item));
  return [...groups.values()].flatMap((same) => {
    const lines = [...new Set(same.slice(0, MAX_REPEATS).map(describe))];
    const more = same.length - lines.length;
    return more > 0
      ? [...lines, `${count(more, 'more difference')} in ${oneLine(plainPath(patternOf(same[0]!.at)))}.`]
      : lines;
  });
}

function describe({ kind, text, has_effect }: Difference): string {
  return `${kind}: ${oneLine(text)}${has_effect ? '' : ' It changed no result.'}`;
}

function cellsOf({ name, old, new: now, change, relative_change: share, cause }: Change): string[] {
  const keys = name.split('.');
  const rounded = (reading: Reading | null): string => (reading ? formatValue(reading.value, '', keys) : '–');
  // A change too small to show in the usual digits is shown in all of them.
  const show =
    rounded(old) === rounded(now) ? (reading: Reading | null) => JSON.stringify(reading?.value) : rounded;
  const signed = (value: number | null, format = ''): string =>
    value === null ? '' : `${value > 0 ? '+' : ''}${formatValue(value, format)}`;
  const percent = share !== null && Math.abs(share) < 0.001 ? 'percent' : 'percent:1';
  return [
    oneLine(name),
    ...[old, now].map((reading) => oneLine(show(reading), MAX_CELL_CHARS)),
    signed(change),
    signed(share, percent),
    cause?.kind ?? 'wording',
  ];
}
