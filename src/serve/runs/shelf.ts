import { join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { namesIn } from '../../adapters/store/files.ts';
import { startOfRun } from '../../adapters/store/home.ts';
import type { Journal } from '../../adapters/store/journal-reader.ts';
import { isRunning } from '../../adapters/store/locks.ts';
import { hasJournal, readRun, RUN_ID } from '../../adapters/store/runs.ts';
import { ServedRuns } from '../../adapters/store/served-runs.ts';
import type { RunResult } from '../../core/contracts/run.ts';
import { FabricError, type ErrorReport } from '../../core/errors/fabric-error.ts';
import { failedOutcome } from '../../fabric/failed-outcome.ts';
import type { RunTicket } from './launcher.ts';
import { refusal, unknownRun } from './refusals.ts';
import type { RunPage, RunService, RunSummary, RunView } from './service.ts';

const PAGE_SIZE = 50;
const MAX_PAGE_SIZE = 500;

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

  /** It reads the names of all runs, and the files of only those on the page. */
  async page({ limit = PAGE_SIZE, cursor }: Parameters<RunService['list']>[0] = {}): Promise<RunPage> {
    if (!Number.isInteger(limit) || limit < 1 || limit > MAX_PAGE_SIZE)
      throw refusal('value_error', `The limit must be a whole number from 1 to ${MAX_PAGE_SIZE}.`);
    if (cursor !== undefined && !startOfRun(cursor) && !this.has(cursor))
      throw refusal('value_error', 'This is not a cursor.', "Give the last page's next_cursor.");
    const names = namesIn(join(this.home, 'runs')).filter((name) => cursor === undefined || name < cursor);
    const runs: RunSummary[] = [];
    for (const id of names.sort().reverse()) {
      if (!this.has(id)) continue;
      if (runs.length === limit) return { runs, next_cursor: runs.at(-1)!.run_id };
      runs.push(this.#listed(id));
      await breathe();
    }
    return { runs, next_cursor: null };
  }

  /** One damaged record must not hide the others. */
  #listed(id: string): RunSummary {
    try {
      return summaryOf(this.view(id));
    } catch (error) {
      if (!FabricError.is(error)) throw error;
      const created = startOfRun(id)?.toISOString() ?? '';
      return {
        run_id: id,
        status: 'failed',
        created_at: created,
        question: '',
        target: null,
        conversation: null,
      };
    }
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
}: RunView): RunSummary {
  return { run_id, status, created_at, question, target, conversation };
}

function describeTicket({ run_id, created_at, request }: RunTicket): Description {
  const { question = '', target, conversation = null } = request;
  return { run_id, created_at, question, target: typeof target === 'string' ? target : null, conversation };
}

function describeJournal({ start: { run_id, started_at, request } }: Journal): Description {
  const { question, target, conversation } = request;
  const name = target.kind === 'plan' ? null : (target.name ?? null);
  return { run_id, created_at: started_at, question, target: name, conversation: conversation?.id ?? null };
}
