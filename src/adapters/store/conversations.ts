import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { StoredInput, Turn } from '../../core/contracts/run.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { damaged } from './blobs.ts';
import { namesIn, writeAtomically } from './files.ts';
import { sha256 } from './hash.ts';

const CONVERSATION_FORMAT = 1;

export interface StoredTurn {
  format: typeof CONVERSATION_FORMAT;
  conversation: string;
  tenant?: string;
  /** Counts the questions from 1. */
  number?: number;
  turn: Turn;
  inputs: StoredInput[];
}

export interface StoredConversation {
  id: string;
  tenant: string | undefined;
  turns: StoredTurn[];
}

/**
 * An id is the user's own text, so it is hashed before it names a folder. A tenant's folders have a
 * prefix, so that no id without a tenant can name one.
 */
export function conversationFolder(home: string, id: string, tenant?: string): string {
  const hash = (text: string): string => sha256(text).slice(0, 32);
  const name = tenant === undefined ? hash(id) : `t-${hash(JSON.stringify([tenant, id]))}`;
  return join(home, 'conversations', name);
}

/** Each turn is a file of its own, so two processes can add to one conversation. */
export function saveTurn(home: string, turn: Omit<StoredTurn, 'format'>): void {
  const stored: StoredTurn = { format: CONVERSATION_FORMAT, ...turn };
  const file = join(
    conversationFolder(home, stored.conversation, stored.tenant),
    `${stored.turn.run_id}.json`,
  );
  writeAtomically(file, [Buffer.from(JSON.stringify(stored))]);
}

/** Oldest first. */
export function readTurns(home: string, id: string, tenant?: string): StoredTurn[] {
  return turnsIn(conversationFolder(home, id, tenant));
}

export function listConversations(home: string): StoredConversation[] {
  const folder = join(home, 'conversations');
  return namesIn(folder).flatMap((name) => {
    const turns = turnsIn(join(folder, name));
    return turns[0] ? [{ id: turns[0].conversation, tenant: turns[0].tenant, turns }] : [];
  });
}

/** Ends one of a tenant's conversations, or with no id all of them. */
export function forgetTurns(home: string, id: string | undefined, tenant?: string): void {
  const ids = id === undefined ? listConversations(home).filter((one) => one.tenant === tenant) : [{ id }];
  for (const one of ids) rmSync(conversationFolder(home, one.id, tenant), { recursive: true, force: true });
}

function turnsIn(folder: string): StoredTurn[] {
  const names = namesIn(folder).filter((name) => name.endsWith('.json'));
  return names.sort().map((name) => readTurn(join(folder, name)));
}

function readTurn(file: string): StoredTurn {
  let stored: StoredTurn;
  try {
    stored = JSON.parse(readFileSync(file, 'utf8')) as StoredTurn;
  } catch {
    throw damaged(
      'A turn of this conversation cannot be read.',
      { file },
      'Remove the file to go on without it.',
    );
  }
  if (stored.format === CONVERSATION_FORMAT) return stored;
  const msg = `The conversation is stored in format ${String(stored.format)}, which this version cannot read.`;
  throw FabricError.of('journal', { type: 'unknown_format', msg, hint: 'Upgrade Heddle.', file });
}
