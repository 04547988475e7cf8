import type { EffectEntry } from '../../adapters/store/journal-format.ts';
import { RequestShortener } from '../../adapters/store/shared-requests.ts';
import { noEmbedder } from '../../core/context/memory-search.ts';
import {
  NO_USAGE,
  type Model,
  type ModelCallOptions,
  type ModelFailure,
  type ModelRequest,
  type ModelUsage,
} from '../../core/contracts/model.ts';
import { FabricError, messageOf, type ErrorReport } from '../../core/errors/fabric-error.ts';
import { asCall, type Ledger } from '../../core/runtime/budget.ts';
import type {
  Effect,
  EffectKind,
  EffectPort,
  Interrupts,
  Outcome,
  ValueOf,
} from '../../core/runtime/effects.ts';
import type { Json } from '../../core/values/json.ts';
import { Lull } from './lull.ts';
import type { Pacing } from './pacing.ts';
import type { Occasion, Performers, WorkKind } from './performers.ts';
import { outcomeOf } from './workshop.ts';

type AnyEffect = { [Kind in EffectKind]: Effect<Kind> }[EffectKind];

/** Leaf work, which takes one of `max_parallel` slots and can be cut short. */
const SLOTTED: ReadonlySet<EffectKind> = new Set(['compute', 'read', 'model', 'embed', 'function', 'tool']);

/** How far the journal's lines must have got: to the system, on their way to the disk, or onto it. */
type Keeping = 'flush' | 'save' | 'sync';

/** Paid or impure work. The run waits for the disk only where a power cut could leave the world ahead of the record. */
const KEPT: Partial<Record<EffectKind, { before: Keeping; after: Keeping }>> = {
  model: { before: 'flush', after: 'save' },
  embed: { before: 'flush', after: 'save' },
  read: { before: 'flush', after: 'save' },
  tool: { before: 'sync', after: 'save' },
  function: { before: 'sync', after: 'save' },
  remember: { before: 'sync', after: 'save' },
  answer: { before: 'flush', after: 'sync' },
};

/** No stop and no deadline, not even the run's own, so that a run which is out of time can still answer. */
const ONLY_A_HALT: Interrupts = { stops: [], undoing: true };

const hasFailed = (done: Outcome<unknown>): boolean => 'error' in done;

export interface LiveParts {
  runId: string;
  journal: { append(entry: EffectEntry): void } & Record<
    Keeping,
    (onFault: (error: unknown) => void) => Promise<void> | void
  >;
  sha256: (text: string) => string;
  performers: Performers<WorkKind>;
  model: Model | undefined;
  ledger: Ledger;
  pacing: Pacing;
  /** People's answers, by the path of their question. */
  answers: ReadonlyMap<string, Json>;
  wasCached(path: string): boolean;
  /** Is given each effect whose turn has come, but for a question, and may hold it back. */
  turnstile?: <T>(work: () => Promise<T>) => Promise<T>;
}

export function idempotencyKeyOf(sha256: LiveParts['sha256'], runId: string, path: string): string {
  return sha256(`${runId}/${path}`).slice(0, 32);
}

/** Performs each effect within the budget, and records it. */
export class LivePort implements EffectPort {
  #haltedBy: unknown;
  readonly #lull: Lull;
  readonly #requests = new RequestShortener();

  constructor(private readonly parts: LiveParts) {
    this.#lull = new Lull(parts.pacing.clock);
  }

  /** Cuts short all work in flight. Every effect from now on rejects with `error`. */
  halt(error: unknown): void {
    this.#haltedBy ??= error;
    this.parts.pacing.halt.trigger(
      FabricError.of('cancelled', { type: 'halted', msg: messageOf(error) }).toJSON(),
    );
  }

  async perform<Kind extends EffectKind>(
    effect: Effect<Kind>,
    interrupts: Interrupts,
  ): Promise<Outcome<ValueOf<Kind>>> {
    try {
      return (await this.#inTurn(effect as AnyEffect, interrupts)) as Outcome<ValueOf<Kind>>;
    } catch (error) {
      // A pause cuts nothing short, so the rest of the run goes on as far as it can.
      if (FabricError.is(error) && error.category === 'paused') throw error;
      this.halt(error);
      throw this.#haltedBy;
    }
  }

  #inTurn(effect: AnyEffect, interrupts: Interrupts): Promise<Outcome<unknown>> {
    const { pacing, turnstile } = this.parts;
    const work = (): Promise<Outcome<unknown>> => this.#performAndRecord(effect, interrupts);
    if (effect.kind === 'answer') return work();
    const admitted = turnstile ? () => turnstile(work) : work;
    return this.#lull.during(SLOTTED.has(effect.kind) ? () => pacing.inSlot(admitted, hasFailed) : admitted);
  }

  async #performAndRecord(effect: AnyEffect, interrupts: Interrupts): Promise<Outcome<unknown>> {
    const { journal, pacing } = this.parts;
    const { path, kind, request } = effect;
    if (this.#haltedBy) throw this.#haltedBy;
    const kept = KEPT[kind];
    const before = kept && this.#keep(kept.before);
    if (before) await before;
    const at = pacing.now();
    const isUnstarted =
      (kind === 'tool' || kind === 'function') && pacing.interruption(interrupts) !== undefined;
    const outcome = await this.#outcomeOf(effect, interrupts);
    // Work that a halt cut off is left out of the journal, so that resuming does it again.
    if ('error' in outcome && outcome.error === pacing.halt.reason) throw this.#haltedBy;
    const entry = { type: 'effect', path, kind, at, ms: pacing.now() - at, request, outcome } as EffectEntry;
    if ('value' in outcome && this.parts.wasCached(path)) entry.cached = true;
    if (isUnstarted) entry.unstarted = true;
    journal.append(entry.kind === 'model' ? this.#requests.shorten(entry) : entry);
    const after = kept && this.#keep(kept.after);
    if (after) await after;
    return outcome;
  }

  /** A local journal needs no waiting for. Waiting for any other counts as work. */
  #keep(how: Keeping): Promise<void> | undefined {
    const kept = this.parts.journal[how]((error) => this.halt(error));
    return kept ? this.#lull.during(() => kept) : undefined;
  }

  #outcomeOf(effect: AnyEffect, interrupts: Interrupts): Outcome<unknown> | Promise<Outcome<unknown>> {
    const { ledger, pacing } = this.parts;
    switch (effect.kind) {
      case 'clock':
        return { value: pacing.now() };
      case 'gate':
      case 'inject':
        return { value: null };
      case 'admit': {
        const error = pacing.interruption(interrupts) ?? ledger.admit(effect.request.depth);
        return error ? { error } : { value: null };
      }
      case 'count': {
        const error = this.#takeToolCall(interrupts);
        return error ? { error } : { value: null };
      }
      case 'sleep':
        return pacing.sleep(effect.request.ms, interrupts);
      case 'model': {
        const model = this.#model();
        return this.#paid(effect.path, effect.request, interrupts, (options, maxTokens) =>
          model.complete({ ...effect.request, max_tokens: maxTokens }, options),
        );
      }
      case 'embed': {
        const model = this.#model();
        if (!model.embed) return { error: noEmbedder(effect.request.model).toJSON() };
        return this.#paid(effect.path, asCall(effect.request), interrupts, (options) =>
          model.embed!(effect.request, options),
        );
      }
      case 'answer':
        return this.#answer(effect, interrupts);
      case 'tool':
      case 'function': {
        const error = this.#takeToolCall(interrupts);
        const key = this.#keyOf(effect.request.step ?? effect.path);
        return error ? { error } : pacing.race(interrupts, (signal) => this.#work(effect, signal), key);
      }
      case 'compute':
      case 'evaluate':
      case 'read':
      case 'recall':
      case 'search':
        return pacing.race(interrupts, (signal) => this.#work(effect, signal));
      case 'load':
      case 'view':
      case 'check':
      case 'rules':
      case 'phrase':
        return pacing.race(ONLY_A_HALT, (signal) => this.#work(effect, signal));
      default:
        return this.#work(effect, () => new AbortController().signal);
    }
  }

  async #answer({ path, request }: Effect<'answer'>, interrupts: Interrupts): Promise<Outcome<unknown>> {
    const { pacing, answers } = this.parts;
    const error = pacing.interruption(interrupts);
    if (error) return { error };
    if (answers.has(path)) return { value: answers.get(path) };
    // Nobody is asked a question that a failure elsewhere is about to make pointless.
    const stopped = await this.#lull.wait([pacing.halt, ...interrupts.stops]);
    if (stopped) return { error: stopped };
    throw FabricError.of('paused', { loc: [path], type: 'waiting', msg: request.text });
  }

  /** A compensation's calls are bounded by the work that was done, so they are counted but never refused. */
  #takeToolCall(interrupts: Interrupts): ErrorReport | undefined {
    const interruption = this.parts.pacing.interruption(interrupts);
    if (interruption) return interruption;
    const refusal = this.parts.ledger.take('max_tool_calls');
    return interrupts.undoing ? undefined : refusal;
  }

  #work(
    { path, kind, request, state }: Effect<WorkKind>,
    signal: () => AbortSignal,
  ): Promise<Outcome<unknown>> {
    const performer = this.parts.performers[kind] as (
      request: unknown,
      occasion: Occasion,
    ) => Promise<unknown>;
    return outcomeOf(() =>
      performer(request, { path, state, signal, idempotencyKey: (of = path) => this.#keyOf(of) }),
    );
  }

  #model(): Model {
    if (this.parts.model) return this.parts.model;
    const hint = 'Set HEDDLE_BASE_URL as it was when the run started.';
    throw FabricError.of('usage', { type: 'no_llm_backend', msg: 'This run needs a model.', hint });
  }

  /** Makes a call to the endpoint if the budget has room for `request`, and charges what it used. */
  async #paid<Result extends { usage: ModelUsage }>(
    path: string,
    request: ModelRequest,
    around: Interrupts,
    call: (options: ModelCallOptions, maxTokens: number) => Promise<Result>,
  ): Promise<Outcome<Result | (ModelFailure & { usage: ModelUsage })>> {
    const { ledger, pacing } = this.parts;
    const interrupts = { ...around, undoing: false };
    const error = pacing.interruption(interrupts);
    const reserved = error ? { error } : await ledger.reserve(request);
    if ('error' in reserved) return reserved;

    const { maxTokens, bound, settle } = reserved.value;
    let usage: ModelUsage = NO_USAGE;
    try {
      const outcome = await pacing.race(interrupts, async (signal) => {
        usage = bound;
        const options = {
          path,
          idempotencyKey: this.#keyOf(path),
          get signal(): AbortSignal {
            return signal();
          },
        };
        return { value: await call(options, maxTokens) };
      });
      if ('value' in outcome) usage = outcome.value.usage;
      const wasCutOff = 'error' in outcome && usage === bound && outcome.error !== pacing.halt.reason;
      // A call that was sent may be billed in full, though nobody waited for its reply.
      return wasCutOff ? { value: { usage, error: outcome.error } } : outcome;
    } finally {
      settle(usage);
    }
  }

  #keyOf(path: string): string {
    return idempotencyKeyOf(this.parts.sha256, this.parts.runId, path);
  }
}
