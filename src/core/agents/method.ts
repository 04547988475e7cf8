import type { Claim } from '../contracts/answer.ts';
import type { AgentRecord, InputRecord, RunOutcome, RunTarget, StepRecord } from '../contracts/run.ts';
import type { Catalogue } from '../contracts/skill.ts';
import { count } from '../grounding/count.ts';
import { Lineage } from '../runtime/lineage.ts';
import { ancestorsOf } from '../runtime/paths.ts';
import { formatKeyPath } from '../values/key-path.ts';
import { listSome } from '../values/list-some.ts';
import { describeSteps, groupSteps } from './step-lines.ts';

const MAX_LISTED = 8;

/** How an answer was computed. Code writes it, so no caveat depends on a model. */
export function describeMethod(
  skills: Catalogue,
  { answer, inputs, agents, steps }: Pick<RunOutcome, 'answer' | 'inputs' | 'agents' | 'steps'>,
  target?: RunTarget,
): string[] {
  // A document's author wrote no code, so its plain values are all the format's own.
  const isDocument = target?.kind === 'tree' && target.origin !== undefined;
  return [
    ...describeUnderstandings(agents),
    ...inputs.flatMap(describeInput),
    ...describeSteps(skills, groupSteps(steps), !isDocument),
    ...describeConstants(steps, answer.claims),
    ...describeUncomputed(answer.claims),
  ];
}

/** A model's own statement of its objective is left out, since nothing checks it. */
export function describeUnderstandings(agents: readonly AgentRecord[]): string[] {
  const plans = agents.flatMap(({ backend, plans }) => (backend === 'fabric' ? [] : plans));
  const lines = [...new Set(plans.map(({ objective }) => `Understood as: ${objective}`))];
  const more = lines.length - MAX_LISTED;
  return more > 0 ? [...lines.slice(0, MAX_LISTED), `The trace has ${count(more, 'more plan')}.`] : lines;
}

function describeInput({ name, file, type, rows, columns, notes }: InputRecord): string[] {
  const size = columns === undefined ? type : `${count(rows ?? 0, 'row')}, ${count(columns, 'column')}`;
  return [`Read ${file ?? name}: ${size}.`, ...notes.map((note) => `In ${file ?? name}: ${note}`)];
}

export function describeConstants(steps: readonly StepRecord[], claims: readonly Claim[]): string[] {
  const choosers = groupSteps(steps).filter((group) => group.steps.some(({ constants }) => constants));
  if (choosers.length === 0) return [];
  const affected = new Map(choosers.map((group) => [group, new Set<Claim>()]));
  const byPath = new Map(
    choosers.flatMap((group) =>
      group.steps.flatMap(({ path, constants }) =>
        constants ? [[path, affected.get(group)!] as const] : [],
      ),
    ),
  );
  const lineage = new Lineage(steps);
  for (const claim of claims) {
    for (const { path } of lineage.above(claim.path === null ? [] : [claim.path]))
      for (const chooser of [path, ...ancestorsOf(path)]) byPath.get(chooser)?.add(claim);
  }
  return [...affected].map(([{ label, steps: same }, found]) => {
    const chosen = [...new Set(same.flatMap(({ constants = [] }) => constants.map(String)))];
    const numbers = listSome(chosen, MAX_LISTED, ', ').replace(/, (?=\S*$)/, ' and ');
    return `The model chose ${numbers} in ${label}${found.size > 0 ? `, which affects ${list([...found])}` : ''}.`;
  });
}

export function describeUncomputed(claims: readonly Claim[]): string[] {
  return (['quoted', 'assumed'] as const).flatMap((basis) => {
    const found = claims.filter((claim) => claim.basis === basis);
    return found.length > 0 ? [`Not computed, but ${basis}: ${list(found, withParamName)}.`] : [];
  });
}

function withParamName({ text, at = [] }: Claim): string {
  const [root, ...keys] = at;
  return root === 'params' && keys.length > 0 ? `${text} (the param ${formatKeyPath(keys)})` : text;
}

function list(claims: readonly Claim[], describe = ({ text }: Claim): string => text): string {
  const texts = [...new Set(claims.map(describe))];
  return listSome(texts, MAX_LISTED, '; ');
}
