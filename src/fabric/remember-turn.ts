import { readTurns, saveTurn } from '../adapters/store/conversations.ts';
import { isForgotten } from '../adapters/store/memory-forgotten.ts';
import type { RunRequest, RunResult } from '../core/contracts/run.ts';
import { turnOf } from './conversation.ts';

/** Adds a run to its conversation, if it has one. A resumed run takes its own earlier place. */
export function rememberTurn(home: string, request: RunRequest, result: RunResult): void {
  if (!request.conversation) return;
  // One that was cancelled before it began adds nothing, and would hide the files of a turn that ends after it.
  if (result.status === 'cancelled' && result.agents.length + result.steps.length === 0) return;
  const { id } = request.conversation;
  const { tenant } = request;
  if (isForgotten(home, { tenant, conversation: id }, result.run_id)) return;
  const turns = readTurns(home, id, tenant);
  const replaced = turns.find(({ turn }) => turn.run_id === result.run_id);
  if (replaced?.turn.head === result.head) return;
  const number = replaced?.number ?? turns.length + 1;
  // A file that could not be read would fail every later question too.
  const inputs = request.inputs.filter(({ name }) => result.inputs.some((input) => input.name === name));
  const turn = turnOf(result, request.question, number);
  saveTurn(home, { conversation: id, ...(tenant !== undefined && { tenant }), number, turn, inputs });
}
