import type { Claim, Source } from '../../core/contracts/answer.ts';
import type { StepRecord } from '../../core/contracts/run.ts';
import { findReferences } from '../../core/grounding/references.ts';
import { provenance, type Miss } from '../../core/grounding/resolve.ts';
import { plainName, plainPath } from '../../core/runtime/paths.ts';
import { firstDifference } from '../../core/values/json.ts';
import { parseKeyPath } from '../../core/values/key-path.ts';
import type { EndedRun } from '../record/ended.ts';
import { nameOf, parentOf } from '../record/paths.ts';
import { resolveIn, sourceOf } from './sources.ts';

/** A value that a reference leads to, which the answer may not show. */
export type Found = Claim | Omit<Claim, 'text' | 'start' | 'end'>;

interface Candidate {
  id: string;
  /** All that a reference may call it. */
  names: string[];
  source(): Source | Miss;
}

export function withoutBraces(typed: string): string {
  return findReferences(typed.includes('{{') ? typed : `{{${typed}}}`)[0]?.target ?? typed;
}

/** What a reference leads to, or why it leads nowhere. Empty if it names no step. */
export function followReference(run: EndedRun, reference: string): Found[] | Miss {
  const { claims } = run.outcome.answer;
  const keys = parseKeyPath(reference);
  const asWritten = claims.filter(({ ref }) => keys && ref && !firstDifference(parseKeyPath(ref), keys));
  if (asWritten.length > 0) return asWritten;

  const found: Found[] = [];
  let miss: Miss | undefined;
  for (const { id, names, source: open } of candidatesOf(run)) {
    const name = names.find(
      (one) => reference.startsWith(one) && /^(?:[.[]|$)/.test(reference.slice(one.length)),
    );
    if (name === undefined) continue;
    const source = open();
    const target = 'msg' in source ? source : resolveIn(source, id, id + reference.slice(name.length));
    if ('msg' in target) {
      miss = target;
      continue;
    }
    const { path, at, basis } = provenance(target.source, target.keys);
    const cited = claims.filter((claim) => claim.path === path && !firstDifference(claim.at, at));
    found.push(...(cited.length > 0 ? cited : [{ value: target.value, basis, ref: reference, path, at }]));
  }
  return found.length === 0 && miss ? miss : found;
}

function candidatesOf(run: EndedRun): Candidate[] {
  const turns = run.journal.start.request.conversation?.turns ?? [];
  const earlier = turns.flatMap(({ sources }) =>
    Object.entries(sources).map(([id, source]) => ({ id, names: [id], source: () => source })),
  );
  const steps = run.outcome.steps.map((step): Candidate => {
    const owner = nameOf(parentOf(step.path));
    return {
      id: step.id,
      names: [
        step.path,
        plainPath(step.path),
        `${owner}.${step.id}`,
        `${owner}_${step.id}`,
        step.id,
        plainName(step.path),
      ],
      source: () => (step.basis ? sourceOf(run, step) : unfinished(step)),
    };
  });
  return [...steps, ...earlier];
}

function unfinished({ id, status, error }: StepRecord): Miss {
  const how = status === 'failed' ? 'failed' : 'was skipped';
  return { msg: `The step "${id}" ${how}, so it has no result.`, hint: error?.message };
}
