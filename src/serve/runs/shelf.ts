import type { Journal } from '../../adapters/store/journal-reader.ts';
import { isRunning } from '../../adapters/store/locks.ts';
import { hasJournal, readRun, RUN_ID } from '../../adapters/store/runs.ts';
import { ServedRuns } from '../../adapters/store/served-runs.ts';
import type { RunResult } from '../../core/contracts/run.ts';
import type { ErrorReport } from '../../core/errors/fabric-error.ts';
import { failedOutcome } from '../../fabric/failed-outcome.ts';
import type { RunTicket } from './launcher.ts';
import { unknownRun } from './refusals.ts';
import type { RunSummary, RunView } from './service.ts';

type Description = Omit<RunSummary, 'status'>;

/** What is on disk of a home's runs, whichever process made them. */
export class Shelf extends ServedRuns {
  has(id: string): boolean {
    return RUN_ID.test(id) && (this.hasTicket(id) || hasJournal(this.home, id));
  }

  require(id: string): void {
    if (!this.has(id)) throw unknownRun(id);
  }

  /** Whether some process is at work on the run, or will be. */
  isActive(id: string): boolean {
    return this.hasOrder(id) || isRunning(this.home, id);
  }

  journal(id: string): Journal | undefined {
    return hasJournal(this.home, id) ? readRun(this.home, id) : undefined;
  }

  view(id: string): RunView {
    this.require(id);
    const ticket: RunTicket | undefined = this.ticket(id);
    // Looked at before the journal, so that a run which ends meanwhile is not taken for a dead one.
    const going = isRunning(this.home, id) ? 'running' : this.hasOrder(id) && 'queued';
    if (going && ticket) return { ...describeTicket(ticket), status: going };
    const journal = this.journal(id);
    const description = ticket ? describeTicket(ticket) : describeJournal(journal!);
    if (going) return { ...description, status: going };
    const result = this.#resultOf(id, journal);
    return result
      ? { ...description, status: result.status, result }
      : { ...description, status: 'interrupted' };
  }

  /** It reads the journal only of a run that no server started. */
  describe(id: string): Description {
    const ticket: RunTicket | undefined = this.ticket(id);
    return ticket ? describeTicket(ticket) : describeJournal(readRun(this.home, id));
  }

  #resultOf(id: string, journal: Journal | undefined): RunResult | undefined {
    const failure = this.failure(id);
    if (failure && failure.head === (journal?.head ?? null))
      return failedResult(id, failure.head, failure.error);
    return journal?.end && { run_id: id, head: journal.head, ...journal.end.outcome };
  }
}

export function failedResult(id: string, head: string | null, error: ErrorReport): RunResult {
  return { run_id: id, head: head ?? '', ...failedOutcome(error) };
}

export function summaryOf({
  run_id,
  status,
  created_at,
  question,
  target,
  conversation,
  tenant,
}: RunView): RunSummary {
  return { run_id, status, created_at, question, target, conversation, tenant };
}

function describeTicket({ run_id, created_at, request }: RunTicket): Description {
  const { question = '', target, conversation = null, tenant = null } = request;
  const name = typeof target === 'string' ? target : null;
  return { run_id, created_at, question, target: name, conversation, tenant };
}

function describeJournal({ start: { run_id, started_at, request } }: Journal): Description {
  const { question, target, conversation, tenant = null } = request;
  const name = target.kind === 'plan' ? null : (target.name ?? null);
  return {
    run_id,
    created_at: started_at,
    question,
    target: name,
    conversation: conversation?.id ?? null,
    tenant,
  };
}
