import { existsSync, rmSync } from 'node:fs';
import { handOverNote } from '../adapters/store/home.ts';
import { withRunLock } from '../adapters/store/locks.ts';
import { readNote, writeNote } from '../adapters/store/notes.ts';
import { readRun } from '../adapters/store/runs.ts';
import type { RunResult } from '../core/contracts/run.ts';
import { FabricError } from '../core/errors/fabric-error.ts';
import type { Json } from '../core/values/json.ts';
import type { Listener } from './events/listener.ts';

/** A run's stretch from its start, or from a resumption, to its next closing line. */
export interface Turn {
  /** The journal's head when the turn began. */
  id: string;
  /** People's answers, each with the path of its question. */
  answers: [string, Json][];
  cache: boolean;
}

export interface Controls {
  signal?: AbortSignal | undefined;
  onEvent?: Listener | undefined;
}

/** Carries runs out in other processes, which write their journals. */
export interface Engine {
  /** @internal Throws unless a run could start now. */
  check(): Promise<void>;
  /** @internal Resolves once the journal is closed. A turn that is given twice is carried out once. */
  carry(home: string, runId: string, turn: Turn, controls: Controls): Promise<RunResult>;
}

/** The `type` of the error with which an engine says that it has stopped work on a run. */
export const ENGINE_FAILED = 'engine_failed';

/** The caller holds the run's lock, and has closed its journal. */
export async function handOver(
  { home, engine }: { home: string; engine: Engine },
  runId: string,
  turn: Turn,
  controls: Controls,
): Promise<RunResult> {
  const note = handOverNote(home, runId);
  writeNote(note, turn);
  try {
    const result = await engine.carry(home, runId, turn, controls);
    rmSync(note, { force: true });
    return result;
  } catch (error) {
    const hasStopped = FabricError.is(error) && error.details.some(({ type }) => type === ENGINE_FAILED);
    if (hasStopped) rmSync(note, { force: true });
    throw error;
  }
}

/** Sees out the turn of a run that its caller left with an engine. The journal may be written only after this. */
export async function takeBack(
  { home, engine }: { home: string; engine?: Engine | undefined },
  runId: string,
  controls: Controls,
): Promise<RunResult | undefined> {
  const note = handOverNote(home, runId);
  if (!existsSync(note)) return undefined;
  return withRunLock(home, runId, async () => {
    if (!existsSync(note) || readRun(home, runId).end) return void rmSync(note, { force: true });
    if (engine) return handOver({ home, engine }, runId, readNote<Turn>(note)!, controls);
    throw FabricError.of('usage', {
      type: 'run_locked',
      msg: 'The run was handed to Temporal, where it may still be going.',
      hint: `Resume it with --engine temporal. If that server is gone for good, delete ${note}.`,
    });
  });
}
