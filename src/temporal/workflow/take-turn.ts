import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { condition } from '@temporalio/workflow';
import type { EffectEntry } from '../../adapters/store/journal-format.ts';
import { conduct } from '../../core/agents/conduct.ts';
import type { RunStatus } from '../../core/contracts/run.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import type { Turn } from '../../fabric/engine.ts';
import { Breakers, GuardedLedger } from '../../fabric/handlers/breakers.ts';
import { LivePort } from '../../fabric/handlers/live-port.ts';
import { Pacing } from '../../fabric/handlers/pacing.ts';
import { replayPort } from '../../fabric/handlers/replay-port.ts';
import { restoreSpend } from '../../fabric/handlers/restore.ts';
import type { Opened } from '../protocol.ts';
import { activities } from './activities.ts';
import { WORKFLOW_CLOCK } from './clock.ts';
import { RemoteJournal } from './remote-journal.ts';
import { RemoteWork } from './remote-work.ts';
import { Turnstile } from './turnstile.ts';

export interface TurnSetting {
  runId: string;
  turn: Turn;
  /** What the run's clock said when the execution before this one left off. */
  elapsed: number;
  maxHistory: number;
  isCancelled(this: void): boolean;
}

/** How the journal was closed, or else the run's clock when its history grew too long. */
export type TurnEnd = { status: RunStatus } | { elapsed: number };

interface Live {
  port: LivePort;
  journal: RemoteJournal;
  pacing: Pacing;
  turnstile: Turnstile;
}

/** Conducts a run from its journal as far as that goes, and live from there. */
export async function takeTurn(setting: TurnSetting): Promise<TurnEnd> {
  const opened = await activities.open(setting.runId);
  const { spec, start, entries } = opened;
  const last = entries.at(-1);
  if (last?.type === 'end') return { status: last.outcome.status };

  const { port: live, journal, pacing, turnstile } = goLive(opened, setting);
  const cancel = (): void =>
    live.halt(FabricError.of('cancelled', { type: 'cancelled', msg: 'The run was cancelled.' }));
  if (setting.isCancelled()) cancel();
  else void condition(setting.isCancelled).then(cancel);

  const effects = entries.filter((entry): entry is EffectEntry => entry.type === 'effect');
  const port = replayPort(new Map(effects.map((entry) => [entry.path, entry])), live);
  const drained = condition(() => turnstile.isDrained && journal.isSynced);
  try {
    const outcome = await Promise.race([conduct({ spec, request: start.request, port, emit() {} }), drained]);
    if (!outcome) return { elapsed: pacing.now() };
    journal.append({ type: 'end', at: pacing.now(), outcome });
    return { status: outcome.status };
  } finally {
    if (!journal.isSynced) await journal.sync();
  }
}

function goLive({ spec, entries, position }: Opened, setting: TurnSetting): Live {
  const { runId, turn } = setting;
  const halt = (error: unknown): void => port.halt(error);
  const breakers = new Breakers(() => WORKFLOW_CLOCK.now());
  const ledger = new GuardedLedger(spec, breakers);
  const pacing = new Pacing(
    spec.budget,
    Math.max(setting.elapsed, restoreSpend(ledger, entries)),
    WORKFLOW_CLOCK,
  );
  const journal = new RemoteJournal(runId, position, halt);
  const work = new RemoteWork({ runId, turn: { id: turn.id, cache: turn.cache } }, halt);
  const turnstile = new Turnstile(setting.maxHistory, () => setting.isCancelled() || !!pacing.halt.reason);
  const port: LivePort = new LivePort({
    runId,
    journal,
    sha256: (text) => bytesToHex(sha256(utf8ToBytes(text))),
    performers: work.performers,
    model: breakers.watching(work.model),
    ledger,
    pacing,
    answers: new Map(turn.answers),
    wasCached: (path) => work.cached.has(path),
    turnstile: (effect) => turnstile.pass(effect),
  });
  return { port, journal, pacing, turnstile };
}
