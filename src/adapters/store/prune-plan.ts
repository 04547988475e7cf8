import { existsSync } from 'node:fs';
import { describeError, FabricError, messageOf } from '../../core/errors/fabric-error.ts';
import { conversationFolder, listConversations, type StoredConversation } from './conversations.ts';
import { namesIn } from './files.ts';
import { handOverNote, journalFile, pinsFolder, startOfRun } from './home.ts';
import type { Journal } from './journal-reader.ts';
import type { InUse } from './locks.ts';
import { hasJournal, readRun, runFolders } from './runs.ts';
import { ServedRuns } from './served-runs.ts';
import { listUploads } from './uploads.ts';

/** A run goes only if every stated rule lets it. With neither rule, none goes. */
export interface Retention {
  /** How many of the newest runs stay. */
  keep?: number | undefined;
  /** Runs that started at or after this time stay. */
  before?: Date | undefined;
  /** Whether a conversation ends when none of its runs stays. Otherwise it keeps them all. */
  conversations?: boolean | undefined;
}

export interface Needs {
  /** The runs that are not needed. */
  spentRuns: string[];
  spentConversations: StoredConversation[];
  /** How many runs are kept only because something else needs them. */
  held: number;
  blobs: Set<string>;
  /** Folders of runs that never wrote a line. */
  unborn: string[];
  /** A server's idempotency keys and uploads that no kept run has. */
  spentFiles: string[];
}

/** Follows what the kept runs need. It throws if one cannot be read, since it might need anything. */
export function findNeeds(
  home: string,
  retention: Retention,
  live: InUse,
  blobsOf: (journal: Journal) => string[],
): Needs {
  const served = new ServedRuns(home);
  const folders = runFolders(home);
  const stored = new Set(folders.filter((id) => hasJournal(home, id)));
  const ids = folders.filter((id) => stored.has(id) || served.hasTicket(id));
  const handedOver = ids.filter((id) => existsSync(handOverNote(home, id)));
  const going = [...live.runs, ...served.ordered(), ...handedOver];
  const chosen = ids.filter((id, index) => isKept(id, ids.length - index, retention));
  const kept = new Set([...chosen, ...going]);
  // Read before any journal: a pin is removed only once its run's journal is complete.
  const blobs = new Set([...live.blobs, ...handedOver.flatMap((id) => namesIn(pinsFolder(home, id)))]);
  const spent = new Map(
    orKeepAll('A conversation', () => listConversations(home)).map((one) => [
      conversationFolder(home, one.id, one.tenant),
      one,
    ]),
  );
  const keepConversation = ({ id, tenant, turns }: StoredConversation): void => {
    spent.delete(conversationFolder(home, id, tenant));
    for (const { turn, inputs } of turns) {
      kept.add(turn.run_id);
      for (const { hash } of inputs) blobs.add(hash);
    }
  };
  // A run that has no journal yet may belong to any conversation.
  const isStarting = going.some((id) => !stored.has(id));
  if (!retention.conversations || isStarting) spent.forEach(keepConversation);

  // The loop also visits the runs that it adds.
  for (const id of kept) {
    orKeepAll(`The run ${id}`, () => {
      for (const { hash } of served.ticket(id)?.inputs ?? []) blobs.add(hash);
      if (!stored.has(id)) return;
      const journal = readRun(home, id);
      for (const hash of blobsOf(journal)) blobs.add(hash);
      const { conversation, tenant } = journal.start.request;
      for (const turn of conversation?.turns ?? []) kept.add(turn.run_id);
      const own = conversation && spent.get(conversationFolder(home, conversation.id, tenant));
      if (own) keepConversation(own);
    });
  }
  const spentRuns = ids.filter((id) => !kept.has(id));
  const isUnborn = (id: string): boolean =>
    !kept.has(id) && !existsSync(journalFile(home, id)) && !served.hasTicket(id);
  const spentFiles = orKeepAll('An upload or a key', () => [
    ...spentKeys(served, kept),
    ...spentUploads(home, blobs),
  ]);
  return {
    spentRuns,
    spentConversations: [...spent.values()],
    held: ids.length - chosen.length - spentRuns.length,
    blobs,
    unborn: folders.filter((id) => startOfRun(id) && isUnborn(id)),
    spentFiles,
  };
}

function spentKeys(served: ServedRuns, kept: ReadonlySet<string>): string[] {
  const spent = served.keyHashes().filter((hash) => !kept.has(served.key(hash)?.run_id ?? ''));
  return spent.map((hash) => served.keyFile(hash));
}

/** A recent upload is waiting for its run, so its blob is added to those that are `needed`. */
function spentUploads(home: string, needed: Set<string>): string[] {
  const uploads = listUploads(home);
  for (const { hash, isRecent } of uploads) if (hash && isRecent) needed.add(hash);
  return uploads.filter(({ hash = '', isRecent }) => !isRecent && !needed.has(hash)).map(({ file }) => file);
}

function isKept(id: string, rank: number, { keep, before }: Retention): boolean {
  if (keep === undefined && before === undefined) return true;
  return rank <= (keep ?? 0) || (before !== undefined && (startOfRun(id) ?? before) >= before);
}

function orKeepAll<T>(subject: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    const why = FabricError.is(error) ? describeError(error.toJSON()) : messageOf(error);
    throw FabricError.of('journal', {
      type: 'cannot_prune',
      msg: `Nothing was removed. ${subject} cannot be read, so what it needs is unknown: ${why}`,
      hint: 'Restore it or delete it, then prune again.',
    });
  }
}
