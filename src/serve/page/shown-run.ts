import { readTurns } from '../../adapters/store/conversations.ts';
import type { RunView } from '../runs/service.ts';
import type { Conversation, ShownRun } from './wire.ts';

export function shownRun(view: RunView, home: string): ShownRun {
  const { result, ...summary } = view;
  return {
    ...summary,
    pending: (view.status === 'paused' && result?.pending) || [],
    errors: result?.errors ?? [],
    conversation: conversationOf(view, home),
  };
}

function conversationOf(
  { run_id: runId, conversation: id, status }: RunView,
  home: string,
): Conversation | null {
  if (id === null) return null;
  const stored = readTurns(home, id);
  const turns = stored.map(({ turn }) => ({ run_id: turn.run_id, question: turn.question }));
  // The page asks as no tenant, so an answer that is not among these turns cannot be followed up.
  const isAnswered = status === 'ok' || status === 'partial';
  if (isAnswered && !turns.some((turn) => turn.run_id === runId)) return null;
  return { id, turns, files: stored.at(-1)?.inputs.map(({ name, file }) => file ?? name) ?? [] };
}
