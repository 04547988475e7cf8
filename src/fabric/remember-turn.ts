import { isDeepStrictEqual } from 'node:util';
import { readTurns, saveTurn } from '../adapters/store/conversations.ts';
import type { RunRequest, RunResult, StoredInput } from '../core/contracts/run.ts';
import { turnOf } from './conversation.ts';

/** Adds a run to its conversation, if it has one. A resumed run takes its own earlier place. */
export function rememberTurn(home: string, request: RunRequest, result: RunResult): void {
  if (!request.conversation) return;
  const { id } = request.conversation;
  const { tenant } = request;
  const turns = readTurns(home, id, tenant);
  const replaced = turns.find(({ turn }) => turn.run_id === result.run_id);
  if (replaced?.turn.head === result.head) return;
  const number = replaced?.number ?? turns.length + 1;
  // A file that could not be read would fail every later question too.
  const wasRead = ({ name }: StoredInput): boolean => result.inputs.some((input) => input.name === name);
  // A run that is cancelled before it reads must not lose the files that it was carrying.
  const carried = turns.at(-1)?.inputs ?? [];
  const inputs = request.inputs.filter(
    (input) => wasRead(input) || carried.some((one) => isDeepStrictEqual(one, input)),
  );
  const turn = turnOf(result, request.question, number);
  saveTurn(home, { conversation: id, ...(tenant !== undefined && { tenant }), number, turn, inputs });
}
