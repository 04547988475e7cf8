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
  { run_id: runId, conversation: id, tenant, status }: RunView,
  home: string,
): Conversation | null {
  // The page asks as no tenant, and a tenant's conversation is another of the same name.
  if (id === null || tenant !== null) return null;
  const stored = readTurns(home, id);
  const turns = stored.map(({ turn }) => ({ run_id: turn.run_id, question: turn.question }));
  // An answer that is not among these turns has been forgotten or pruned.
  const isAnswered = status === 'ok' || status === 'partial';
  if (isAnswered && !turns.some((turn) => turn.run_id === runId)) return null;
  return { id, turns, files: stored.at(-1)?.inputs.map(({ name, file }) => file ?? name) ?? [] };
}
