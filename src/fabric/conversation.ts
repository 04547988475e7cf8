import type { Source } from '../core/contracts/answer.ts';
import type { RunResult, Turn } from '../core/contracts/run.ts';
import { lineageOf } from '../core/runtime/lineage.ts';

/** Starts the path of a claim that an earlier run computed: `@<run id>/<path>`. */
export const EARLIER_RUN = '@';

/** What later questions may know of a run. `number` counts the conversation's questions from 1. */
export function turnOf(result: RunResult, question: string, number: number): Turn {
  const { run_id: runId, head, answer } = result;
  const fullPath = (path: string): string =>
    path.startsWith(EARLIER_RUN) ? path : `${EARLIER_RUN}${runId}/${path}`;
  // The steps that led to a claim are kept with it, since a filter is part of what the number means.
  const claimed = new Set(answer.claims.flatMap(({ path }) => path ?? []));
  const cited = new Set(lineageOf(result.steps, claimed).map((step) => step.path));
  const sources = new Map<string, Source>();
  for (const { id, path, component, basis = 'computed', result: found, params } of result.steps) {
    if (!cited.has(path)) continue;
    let name = `q${number}_${id}`;
    while (sources.has(name)) name += '_';
    sources.set(name, {
      path: fullPath(path),
      component,
      basis,
      result: found,
      params,
      views: {},
      origins: [],
    });
  }
  const memories = result.agents.map(({ path, instruction, text, plans }) => {
    const plan = plans.at(-1);
    return [path, { instruction, text, ...(plan && { plan }) }] as const;
  });
  return {
    run_id: runId,
    head,
    question,
    answer: {
      text: answer.text,
      claims: answer.claims.map((claim) => ({ ...claim, path: claim.path && fullPath(claim.path) })),
    },
    agents: Object.fromEntries(memories),
    sources: Object.fromEntries(sources),
  };
}
