import { isRecalled, skillOf } from '../../core/agents/step-lines.ts';
import type { Passage } from '../../core/contracts/memory.ts';
import type { StepRecord } from '../../core/contracts/run.ts';
import type { EndedRun } from '../record/ended.ts';
import { lineageIn } from './lineage.ts';
import type { Found } from './match-reference.ts';

const SECOND_HAND = 'It does not count as computed: it rests on what a model or an outside source said.';

/** What a number's basis means for it, in a sentence or two. */
export function describeOrigin(run: EndedRun, { basis, path, ref }: Found): string {
  const step = path === null ? undefined : lineageIn(run).stepAt(path);
  if (basis === 'computed')
    return `${step?.kind === 'value' ? "The workflow's own code" : 'Code'} made it, and no model typed it.`;
  if (basis === 'assumed') {
    return ref === null
      ? 'It was not computed: it is a setting, such as a significance level or a unit, that the writer typed.'
      : `It was not computed: it is a param that ${path} was given.`;
  }
  if (path === null)
    return 'It was not computed: the writer repeated it from the question or from a text input.';
  const teller = step ? tellerOf(run, step) : tellerOutsideSteps(run, path);
  return teller ? `It was not computed: ${teller}, in ${path}.` : SECOND_HAND;
}

function tellerOf({ spec }: EndedRun, step: StepRecord): string | undefined {
  if (isRecalled(step)) {
    const { document, part } = step.result as Partial<Passage>;
    const place = step.component === 'passage' ? `part ${part} of ${document}` : 'remembered facts';
    return `it comes from ${place}`;
  }
  if (step.kind === 'tool') return `the tool ${step.component} gave it`;
  if (step.kind === 'ask') return 'a person gave it';
  return step.kind === 'model' || skillOf(spec.skills, step)?.runtime === 'prompt'
    ? 'a model said it'
    : undefined;
}

function tellerOutsideSteps(run: EndedRun, path: string): string | undefined {
  const agent = run.outcome.agents.find((one) => one.path === path);
  if (agent?.kind === 'remote') return `the remote agent ${agent.agent} said it`;
  if (agent?.kind === 'function') return 'an outside function said it';
  return agent || lineageIn(run).inside(path).length === 0 ? 'a model said it' : undefined;
}
