import type { Journal } from '../../adapters/store/journal-reader.ts';
import type { RunEvent } from '../../core/contracts/events.ts';
import { isUnfinished, type RunResult, type RunStatus } from '../../core/contracts/run.ts';
import { FabricError, messageOf } from '../../core/errors/fabric-error.ts';
import { resumeRun } from '../../fabric/resume-run.ts';
import type { ResumeOptions } from '../../fabric/run-options.ts';
import type { Workspace } from '../../fabric/workspace.ts';
import { EventLog } from './event-log.ts';
import type { Launcher, RunTicket } from './launcher.ts';
import { failedResult, type Shelf } from './shelf.ts';
import { ownTurn } from './turnstile.ts';

/** How often a run is resumed from one point, since it may be what kills the server. */
const MAX_RESTARTS = 3;

export interface RunnerParts {
  workspace: Workspace;
  shelf: Shelf;
  launcher: Launcher;
  onEvent(runId: string, event: RunEvent): void;
}

/** Carries out a run's order from what is on disk, so a first turn and one after a crash are the same. */
export class Runner {
  readonly finished: Record<RunStatus, number> = { ok: 0, partial: 0, failed: 0, paused: 0, cancelled: 0 };

  constructor(private readonly parts: RunnerParts) {}

  /** The order is left in place if the run is stopped by anybody but its user, or if this throws. */
  async run(id: string, signal: AbortSignal): Promise<void> {
    const { shelf, workspace, onEvent } = this.parts;
    const isCancelled = (): boolean => shelf.order(id)?.cancel ?? false;
    await ownTurn();
    const log = new EventLog(shelf.fileOf(id, 'events.jsonl'), (event) => onEvent(id, event));
    try {
      let result = await this.#advance(id, signal, log);
      // The run may have paused just as it was cancelled.
      if (result.status === 'paused' && isCancelled()) result = await this.#advance(id, signal, log);
      if (result.status === 'cancelled' && signal.aborted && !isCancelled()) return;
      log.finish(result);
      shelf.removeOrder(id);
      this.finished[result.status]++;
    } finally {
      workspace.unfinished.delete(id);
      log.close();
    }
  }

  /** What going on with a stored run needs of its program. */
  codeOf(id: string): ResumeOptions {
    const { shelf, launcher } = this.parts;
    const ticket: RunTicket | undefined = shelf.ticket(id);
    return launcher.codeFor(ticket?.request.target, shelf.journal(id)?.start.request.target);
  }

  /** The refusal of a run whose program is not on offer. Any other fault is for its turn to report. */
  notOffered(id: string): FabricError | undefined {
    try {
      this.codeOf(id);
    } catch (error) {
      if (FabricError.is(error) && error.details[0]?.type === 'not_offered') return error;
    }
    return undefined;
  }

  async #advance(id: string, signal: AbortSignal, log: EventLog): Promise<RunResult> {
    const { shelf, workspace, launcher } = this.parts;
    const { answer, cancel } = shelf.order(id) ?? {};
    const controls = {
      signal: cancel ? AbortSignal.abort() : signal,
      onEvent: (event: RunEvent): void => log.add(event),
    };
    try {
      const journal = shelf.journal(id);
      if (!journal) return await launcher.launch(shelf.ticket(id)!, controls);
      if (!journal.end) this.#countCrash(id, journal);
      const isOwed = answer && !journal.effects.has(answer.question) && !isOver(journal);
      const answering = isOwed && { answer: answer.value, question: answer.question };
      return await resumeRun(workspace, id, { ...this.codeOf(id), ...controls, ...answering });
    } catch (error) {
      return this.#fail(id, error);
    }
  }

  /** Written before the run goes on, since a process that dies writes nothing. */
  #countCrash(id: string, { effects: { size: effects } }: Journal): void {
    const { shelf } = this.parts;
    const order = shelf.order(id);
    const count = order?.crashes?.effects === effects ? order.crashes.count + 1 : 1;
    if (count <= MAX_RESTARTS) return shelf.saveOrder(id, { ...order, crashes: { count, effects } });
    throw FabricError.of('execution', {
      type: 'too_many_crashes',
      msg: `The server died ${count} times at the same point of this run, so it is not resumed again.`,
      hint: `A step may need too much memory. To try it in a process of its own: heddle resume ${id}`,
    });
  }

  #fail(id: string, cause: unknown): RunResult {
    const { shelf } = this.parts;
    const error = FabricError.is(cause)
      ? cause.toJSON()
      : FabricError.of('execution', { type: 'internal_error', msg: messageOf(cause) }).toJSON();
    if (error.details[0]?.type === 'run_locked') throw cause;
    const head = headOf(shelf, id);
    shelf.saveFailure(id, { head, error });
    return failedResult(id, head, error);
  }
}

function isOver({ end }: Journal): boolean {
  return end !== undefined && !isUnfinished(end.outcome);
}

function headOf(shelf: Shelf, id: string): string | null {
  try {
    return shelf.journal(id)?.head ?? null;
  } catch {
    // A journal that cannot be read is the failure itself.
    return null;
  }
}
