import type { PureFunction, State } from '../../../core/contracts/program.ts';
import type { Json } from '../../../core/values/json.ts';
import { lookUp } from '../references.ts';
import { answerOf, chooseRoute, questionFor, rolesToAsk, tallyLevel } from './answers.ts';
import { messageFor } from './messages.ts';
import { lessonOf, scoreAttempt, settle } from './scoring.ts';
import { checkVerdict } from './verdict.ts';

/** What a function is given was written by the lowering, which knows its type. */
function typed<Given extends Json>(run: (state: State, given: Given) => unknown): PureFunction {
  return (state, given) => run(state, given as Given);
}

function valuesAt(state: State, paths: string[]): Json {
  return Object.fromEntries(paths.map((path) => [path, lookUp(state, path) ?? null]));
}

export const POLICY_FUNCTIONS: Readonly<Record<string, PureFunction>> = {
  'org-chart.policy_message': typed(messageFor),
  'org-chart.cwd_values': typed(valuesAt),
  'org-chart.verdict': checkVerdict,
  'org-chart.score': typed(scoreAttempt),
  'org-chart.lesson': typed(lessonOf),
  'org-chart.settle': typed(settle),
  'org-chart.route': typed(chooseRoute),
  'org-chart.level': rolesToAsk,
  'org-chart.question': typed(questionFor),
  'org-chart.tally': tallyLevel,
  'org-chart.answer': answerOf,
};
