import type { Basis } from '../../core/contracts/answer.ts';
import type { InputRecord } from '../../core/contracts/run.ts';
import type { Json, Key } from '../../core/values/json.ts';
import { EARLIER_RUN } from '../../fabric/conversation.ts';
import { distrusting } from '../record/distrust.ts';
import { ended, type EndedRun } from '../record/ended.ts';
import type { RunRecord } from '../record/open.ts';
import { payloadOf } from '../trace/shapes.ts';
import { assumptionsOf, type Assumption } from './assumptions.ts';
import { findValues } from './find.ts';
import { describeStep, inputsOf, stepsAbove, type LineageStep } from './lineage.ts';
import type { Found } from './match-reference.ts';
import { describeOrigin } from './origin.ts';
import { sentenceOf } from './sentence.ts';

/** Where one number came from. */
export interface Explanation {
  /** As the answer shows it. It and `sentence` are null for a value that the answer does not cite. */
  text: string | null;
  sentence: string | null;
  value: Json;
  basis: Basis;
  /** What the basis means for this number, in a sentence or two. */
  origin: string;
  ref: string | null;
  /** The run that made it, which may be an earlier one in the conversation. */
  run_id: string;
  path: string | null;
  at: Key[] | null;
  /** From the inputs down. The last one made the number. */
  steps: LineageStep[];
  assumptions: Assumption[];
  inputs: InputRecord[];
  /** What the program was given, if the number is a program's. */
  payload?: Json;
}

export interface Why {
  run_id: string;
  query: string;
  /** One for each place where the answer shows it. */
  matches: Explanation[];
}

/** `query` is a number as the answer shows it, or a reference. */
export function explainNumber(record: RunRecord, query: string): Why {
  return distrusting([record], () => {
    const run = ended(record);
    return { run_id: run.id, query, matches: findValues(run, query).map((found) => explain(run, found)) };
  });
}

function explain(run: EndedRun, found: Found): Explanation {
  const { runId, path } = placeOf(run, found.path);
  const stored = runId === run.id ? run : run.earlier(runId);
  const maker = stored?.outcome && ended(stored);
  const steps = maker && path !== null ? stepsAbove(maker, path) : [];
  const inputs = maker ? inputsOf(maker, steps) : [];
  const payload = maker && steps.length > 0 ? payloadOf(maker) : null;
  const earlier = `It was carried over from the earlier run ${runId}${maker ? '' : ', whose record is not here'}.`;
  return {
    text: 'text' in found ? found.text : null,
    sentence: 'text' in found ? sentenceOf(run.outcome.answer, found) : null,
    value: found.value,
    basis: found.basis,
    origin: [describeOrigin(maker ?? run, { ...found, path }), ...(runId === run.id ? [] : [earlier])].join(
      ' ',
    ),
    ref: found.ref,
    run_id: runId,
    path,
    at: found.at ?? null,
    steps: steps.map((step) => describeStep(maker!, step)),
    assumptions: maker ? assumptionsOf(maker, steps, inputs) : [],
    inputs,
    ...(payload !== null && { payload }),
  };
}

function placeOf(run: EndedRun, path: string | null): { runId: string; path: string | null } {
  if (!path?.startsWith(EARLIER_RUN)) return { runId: run.id, path };
  const slash = path.indexOf('/');
  return { runId: path.slice(EARLIER_RUN.length, slash), path: path.slice(slash + 1) };
}
