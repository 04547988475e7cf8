import { newRunId, prepareHome } from '../../adapters/store/home.ts';
import { claimToServe, inUse, isRunning } from '../../adapters/store/locks.ts';
import { hasJournal } from '../../adapters/store/runs.ts';
import type { KeyEntry, KeyUse, Order } from '../../adapters/store/served-runs.ts';
import type { Chunks } from '../../adapters/store/uploads.ts';
import type { RunEvent } from '../../core/contracts/events.ts';
import type { Pending, RunResult } from '../../core/contracts/run.ts';
import type { Json } from '../../core/values/json.ts';
import { tell } from '../../fabric/events/listener.ts';
import { parseAnswer } from '../../fabric/parse-answer.ts';
import { checkResume } from '../../fabric/resume-run.ts';
import { dateOf, type ResumeOptions } from '../../fabric/run-options.ts';
import type { Workspace } from '../../fabric/workspace.ts';
import { confined } from '../confine.ts';
import { AnswerKey } from './answer-keys.ts';
import { Changes } from './changes.ts';
import { EventReader } from './event-log.ts';
import { Launcher, type RunTicket } from './launcher.ts';
import { Listing } from './listing.ts';
import { heldElsewhere, interrupted, keyConflict, refusal, shuttingDown } from './refusals.ts';
import { admitRequest, answerKeyUseOf, keyUseOf, laneOf, readRequest } from './requests.ts';
import { RunQueue } from './run-queue.ts';
import { Runner } from './runner.ts';
import type * as Served from './service.ts';
import { Shelf, summaryOf } from './shelf.ts';
import { ownTurn } from './turnstile.ts';
import { takeUpload } from './upload.ts';

const MAX_RUNNING = 16;
const MAX_QUEUED = 1000;
/** How often the runs of a server that has died since are looked for. */
const SWEEP_MS = 5000;

type Started = Awaited<ReturnType<Served.RunService['start']>>;

/**
 * Also goes on with the unfinished runs that no live process has. Runs may name no path, unless
 * the workspace has been `confined` to some folders.
 */
export function openRunService(workspace: Workspace, options: Served.ServiceOptions = {}): Served.RunService {
  const isConfined = workspace.specs.spec.confined_to !== undefined;
  return new DurableRuns(isConfined ? workspace : confined(workspace, []), options);
}

class DurableRuns implements Served.RunService {
  readonly #shelf: Shelf;
  readonly #listing: Listing;
  readonly #launcher: Launcher;
  readonly #runner: Runner;
  readonly #queue: RunQueue;
  readonly #changes = new Changes();
  readonly #sweeper: NodeJS.Timeout;
  #latestMs = 0;
  #state: 'open' | 'closing' | 'closed' = 'open';

  constructor(
    private readonly workspace: Workspace,
    private readonly options: Served.ServiceOptions,
  ) {
    const shelf = (this.#shelf = new Shelf(workspace.home));
    this.#listing = new Listing(shelf, (id) => this.#view(id));
    const launcher = (this.#launcher = new Launcher(workspace, options));
    const onEvent = (id: string, event: RunEvent): void => {
      this.#changes.announce(id);
      if (options.onEvent) tell((copy) => options.onEvent?.(id, copy), event);
    };
    this.#runner = new Runner({ workspace, shelf, launcher, onEvent });
    this.#queue = new RunQueue(options.maxRunning ?? MAX_RUNNING, ({ id }, signal) =>
      this.#runner.run(id, signal).catch((error: unknown) => options.onError?.(error)),
    );
    this.#sweeper = setInterval(() => this.#sweep(), SWEEP_MS).unref();
    this.#sweep();
  }

  async upload(name: string, stream: Chunks): Promise<Served.Upload> {
    this.#requireOpen();
    return takeUpload(this.workspace, name, stream, this.options.maxUploadBytes);
  }

  async start(given: Served.ServedRequest, idempotencyKey?: string): Promise<Started> {
    const request = readRequest(this.workspace, given);
    const key = idempotencyKey === undefined ? undefined : keyUseOf(idempotencyKey, request);
    const repeat = (): Started | undefined => key && this.#repeated(key, this.#shelf.key(key.hash));
    const earlier = repeat();
    if (earlier) return earlier;
    // Ids give the order of a listing and of a conversation, so no two share a millisecond.
    const now = new Date((this.#latestMs = Math.max(Date.now(), this.#latestMs + 1)));
    const ticket: RunTicket = {
      run_id: newRunId(now),
      created_at: now.toISOString(),
      request: { ...request, as_of: dateOf({ asOf: request.as_of }) },
      inputs: admitRequest(this.workspace, request),
      ...(key && { key }),
    };
    await this.#launcher.check(ticket);
    await ownTurn();
    return repeat() ?? this.#enqueue(ticket);
  }

  get(id: string): Promise<Served.RunView> {
    return Promise.resolve().then(() => this.#view(id));
  }

  async wait(id: string, signal?: AbortSignal): Promise<RunResult> {
    this.#shelf.require(id);
    while (this.#isActive(id)) {
      signal?.throwIfAborted();
      if (this.#state === 'closed') throw shuttingDown();
      await this.#changes.next(id, signal);
    }
    const { result, status } = this.#view(id);
    if (status === 'interrupted') throw this.#runner.notOffered(id) ?? interrupted(id);
    return result ?? this.wait(id, signal);
  }

  events(id: string, afterSeq = 0, signal?: AbortSignal): AsyncIterable<Served.NumberedEvent> {
    this.#shelf.require(id);
    return this.#follow(id, afterSeq, signal);
  }

  async answer(id: string, given: Served.ServedAnswer, idempotencyKey?: string): Promise<Started> {
    const { typed, question, otherwise } = given;
    const answer = typed === undefined ? given.answer : (asked: Pending): Json => parseAnswer(typed, asked);
    if (answer === undefined) throw refusal('missing', 'There is no answer.');
    const { status } = this.#view(id);
    const use = idempotencyKey === undefined ? undefined : answerKeyUseOf(idempotencyKey, id, given);
    const key = use && new AnswerKey(this.#shelf, id, use);
    if (key?.isSpent) return { ...summaryOf(this.#view(id)), repeated: true };
    if (['queued', 'running', 'cancelled', 'interrupted'].includes(status) || !this.#shelf.journal(id)?.end)
      throw refusal('not_waiting', `The run ${id} is not waiting for an answer: it is ${status}.`);
    await this.#reopen(id, { answer, question: key?.question ?? question ?? otherwise }, key);
    return { ...summaryOf(this.#view(id)), repeated: false };
  }

  async cancel(id: string): Promise<Served.RunView> {
    const before = this.#view(id);
    if (before.status === 'cancelled') return before;
    if (before.status === 'interrupted') throw this.#runner.notOffered(id) ?? interrupted(id);
    if (before.status === 'paused') await this.#reopen(id, { signal: AbortSignal.abort() });
    else if (before.result) throw refusal('run_finished', `The run ${id} has ended as ${before.status}.`);
    else if (this.#queue.has(id) || this.#adopt(id)) this.#shelf.saveOrder(id, { cancel: true });
    else throw heldElsewhere(id);
    await this.#queue.abort(id);
    return this.#view(id);
  }

  list(page?: Served.PageRequest): Promise<Served.RunPage> {
    return this.#listing.page(page);
  }

  find(...tests: Parameters<Served.RunService['find']>): Promise<string[]> {
    return this.#listing.find(...tests);
  }

  stats(): Served.ServiceStats {
    const { queued, running } = this.#queue;
    return { queued, running, finished: { ...this.#runner.finished } };
  }

  async close(): Promise<void> {
    if (this.#state === 'open') this.#state = 'closing';
    clearInterval(this.#sweeper);
    await this.#queue.close();
    this.#state = 'closed';
    this.#changes.announceAll();
  }

  #requireOpen(): void {
    if (this.#state !== 'open') throw shuttingDown();
  }

  #requireRoom(lane: string | undefined): void {
    const { maxQueued = MAX_QUEUED } = this.options;
    if (this.#queue.queued >= maxQueued && this.#queue.mustWait(lane))
      throw refusal('queue_full', `The queue is full: it holds ${maxQueued} runs.`, 'Try again later.');
  }

  #view(id: string): Served.RunView {
    const run = this.#shelf.view(id);
    if (run.status !== 'queued') return run;
    if (this.#queue.isGoing(run.run_id)) return { ...run, status: 'running' };
    return this.#isStranded(run.run_id) ? { ...run, status: 'interrupted' } : run;
  }

  #isActive(id: string): boolean {
    return this.#shelf.isActive(id) && !this.#isStranded(id);
  }

  /** Whether an unfinished run waits for a server that offers its program. */
  #isStranded(id: string): boolean {
    const { home } = this.workspace;
    if (this.#queue.has(id) || isRunning(home, id)) return false;
    return this.#runner.notOffered(id) !== undefined && !inUse(home).runs.has(id);
  }

  #repeated(use: KeyUse, entry: KeyEntry | undefined): Started | undefined {
    if (!entry) return undefined;
    if (entry.request === use.request) return { ...summaryOf(this.#view(entry.run_id)), repeated: true };
    throw keyConflict();
  }

  /** The key is taken last, so that it never names a run which no server would go on with. */
  #enqueue(ticket: RunTicket): Started {
    const { run_id: id, key } = ticket;
    const lane = laneOf(ticket.request);
    this.#requireOpen();
    this.#requireRoom(lane);
    prepareHome(this.workspace.home);
    const claim = claimToServe(this.workspace.home, id)!;
    try {
      this.#shelf.saveOrder(id, {});
      this.#shelf.saveTicket(ticket);
      const holder = key && this.#shelf.takeKey(id, key);
      if (holder && holder.run_id !== id) return this.#repeated(key, holder)!;
      this.#queue.add({ id, claim, lane });
      return { ...summaryOf(this.#view(id)), repeated: false };
    } finally {
      if (!this.#queue.has(id)) {
        this.#shelf.discard(id);
        claim.release();
      }
    }
  }

  /** Queues a paused run with its answer, or else to be cancelled. */
  async #reopen(id: string, options: ResumeOptions, key?: AnswerKey): Promise<void> {
    this.#requireOpen();
    const claim = claimToServe(this.workspace.home, id);
    if (!claim) throw heldElsewhere(id);
    try {
      if (this.#shelf.hasOrder(id)) throw heldElsewhere(id);
      const [placed] = await checkResume(this.workspace, id, { ...this.#runner.codeOf(id), ...options });
      const order: Order = placed ? { answer: { question: placed[0], value: placed[1] } } : { cancel: true };
      this.#requireOpen();
      const lane = laneOf(this.#shelf.ticket<Served.ServedRequest>(id)?.request);
      // A cancel does no work, and jumps the queue.
      if (order.answer) this.#requireRoom(lane);
      if (order.answer) key?.tie(order.answer);
      this.#shelf.saveOrder(id, order);
      this.#queue.add({ id, claim, lane });
    } finally {
      if (!this.#queue.has(id)) claim.release();
    }
  }

  #sweep(): void {
    const attempt = (work: () => void): void => {
      try {
        work();
      } catch (error) {
        this.options.onError?.(error);
      }
    };
    attempt(() => {
      const others = this.#shelf.ordered().filter((id) => !this.#queue.has(id));
      const held = others.length > 0 ? inUse(this.workspace.home).runs : new Set();
      for (const id of others) if (!held.has(id)) attempt(() => this.#adopt(id));
    });
  }

  /** Takes on a run that has an order, unless a live process has it or its program is not on offer. */
  #adopt(id: string): boolean {
    this.#requireOpen();
    if (this.#runner.notOffered(id)) return false;
    const claim = claimToServe(this.workspace.home, id);
    if (!claim) return false;
    try {
      if (!this.#shelf.hasOrder(id) || isRunning(this.workspace.home, id)) return false;
      const ticket: RunTicket | undefined = this.#shelf.ticket(id);
      const isTwin = ticket?.key && this.#shelf.takeKey(id, ticket.key).run_id !== id;
      if (!this.#shelf.has(id) || (isTwin && !hasJournal(this.workspace.home, id))) this.#shelf.discard(id);
      else this.#queue.add({ id, claim, lane: laneOf(ticket?.request) });
      return this.#queue.has(id);
    } finally {
      if (!this.#queue.has(id)) claim.release();
    }
  }

  /** Each listener reads the log at its own pace, so a slow one costs one batch of memory. */
  async *#follow(id: string, afterSeq: number, signal?: AbortSignal): AsyncIterable<Served.NumberedEvent> {
    const reader = new EventReader(this.#shelf.fileOf(id, 'events.jsonl'));
    while (!signal?.aborted) {
      const mayGrow = this.#state !== 'closed' && this.#isActive(id);
      const batch = reader.next();
      if (batch) yield* batch.filter(({ seq }) => seq > afterSeq);
      else if (mayGrow) await this.#changes.next(id, signal);
      else return;
    }
  }
}
