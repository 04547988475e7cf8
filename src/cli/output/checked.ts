import type { Findings } from '../../adapters/specs/spec-text.ts';
import { count } from '../../core/grounding/count.ts';
import type { LintedDocument } from '../../fabric/lint/documents.ts';
import type { Style } from './style.ts';

const NOUNS = {
  skills: 'skill',
  agents: 'agent',
  plans: 'plan',
  packs: 'PromptPack',
  charts: 'org-chart',
  files: 'file',
} as const;
const KINDS = { promptpack: 'packs', 'org-chart': 'charts' } as const;

/** How many of each kind lint checked. `files` are those too broken to tell their kind. */
export type Checked = Partial<Record<keyof typeof NOUNS, number>>;

export function countDocuments(documents: readonly Pick<LintedDocument, 'format'>[]): Checked {
  const checked: Checked = {};
  for (const { format } of documents) {
    const kind = format ? KINDS[format] : 'files';
    checked[kind] = (checked[kind] ?? 0) + 1;
  }
  return checked;
}

/** The line with which lint ends. */
export function closingLine(checked: Checked, { problems, warnings }: Findings, { red }: Style): string {
  const verdict = problems.length > 0 ? red(count(problems.length, 'problem')) : 'no problems';
  const warned = warnings.length > 0 ? `, ${count(warnings.length, 'warning')}` : '';
  return `Checked ${describeChecked(checked)}: ${verdict}${warned}.`;
}

/** Skills and agents are left out where there are none, and something else was checked. */
export function describeChecked(checked: Checked): string {
  const { skills = 0, agents = 0, ...others } = checked;
  const shown: Checked = skills + agents === 0 && Object.keys(others).length > 0 ? others : checked;
  const parts = Object.entries(NOUNS).flatMap(([kind, noun]) => {
    const amount = shown[kind as keyof Checked];
    return amount === undefined ? [] : [count(amount, noun)];
  });
  return [parts.slice(0, -1).join(', '), parts.at(-1)].filter(Boolean).join(' and ');
}
