import type { RunOutcome } from '../core/contracts/run.ts';
import type { ErrorReport } from '../core/errors/fabric-error.ts';

/** Stands for a run that could not start, or could not record its end. */
export function failedOutcome(error: ErrorReport): RunOutcome {
  return {
    status: 'failed',
    answer: { text: '', claims: [] },
    method: [],
    inputs: [],
    agents: [],
    steps: [],
    outputs: {},
    warnings: [],
    errors: [error],
    usage: { llm_calls: 0, input_tokens: 0, output_tokens: 0, cost_usd: null },
  };
}
