import type { EffectEntry } from '../../adapters/store/journal-format.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import {
  isPure,
  type Effect,
  type EffectKind,
  type EffectPort,
  type Interrupts,
  type Outcome,
  type RequestOf,
  type ValueOf,
} from '../../core/runtime/effects.ts';
import { recheckPlan, recheckReply, rephrase, replan } from './advice.ts';
import { different, problemOf } from './finding.ts';
import { recheckAnswer, reevaluate } from './program.ts';
import { recompute } from './recompute.ts';
import type { Replay } from './replay.ts';

/** Their requests are data, not Heddle's wording, so no other release excuses a difference. */
const ASKED_EXACTLY: ReadonlySet<EffectKind> = new Set(['read', 'tool', 'answer']);

/** Computes pure effects afresh and answers the rest from the journal. It has no way to reach the world. */
export class CheckingPort implements EffectPort {
  readonly #asked = new Set<string>();
  readonly #failures = new Map<string, unknown>();

  constructor(private readonly replay: Replay) {}

  async perform<Kind extends EffectKind>(
    effect: Effect<Kind>,
    interrupts: Interrupts,
  ): Promise<Outcome<ValueOf<Kind>>> {
    this.#asked.add(effect.path);
    try {
      return (await this.#answer(effect, interrupts)) as Outcome<ValueOf<Kind>>;
    } catch (error) {
      const failure = FabricError.of('journal', { ...problemOf(error), ...this.#placeOf(effect.path) });
      this.#failures.set(effect.path, failure);
      throw failure;
    }
  }

  /** Parallel work can fail in any order, so the journal's order says which failure is first. */
  firstFailure(): unknown {
    const { effects } = this.replay.record.journal;
    const path = [...effects.keys(), ...this.#failures.keys()].find((one) => this.#failures.has(one));
    return path === undefined ? undefined : this.#failures.get(path);
  }

  checkAllWereAsked(): void {
    const path = [...this.replay.record.journal.effects.keys()].find((one) => !this.#asked.has(one));
    if (path === undefined) return;
    const error = different([path], 'The record has this effect, but the run never asks for it.');
    throw FabricError.of('journal', { ...problemOf(error), ...this.#placeOf(path) });
  }

  async #answer({ path, kind, request, state }: Effect, interrupts: Interrupts): Promise<Outcome<unknown>> {
    const { replay } = this;
    const recorded = replay.record.journal.effects.get(path);
    if (recorded?.kind !== kind) throw different([path], 'The run asks for this, but the record lacks it.');
    if (recorded.kind === 'verdict')
      recheckReply(replay, recorded, (request as RequestOf<'verdict'>).problems);
    const loc = [path, 'request'];
    if (isPure(kind) || ASKED_EXACTLY.has(kind)) replay.compare.same(loc, recorded.request, request);
    else replay.compare.worded(`what was asked in "${kind}" effects`, loc, recorded.request, request);

    // From here on the request is the run's own, since the recorded one may differ in its wording.
    const entry = { ...recorded, request } as EffectEntry;
    switch (entry.kind) {
      case 'load':
      case 'compute':
      case 'view':
        return recompute(replay, entry, interrupts);
      case 'evaluate':
        await reevaluate(replay, entry, state!, interrupts);
        break;
      case 'answer':
        recheckAnswer(entry);
        break;
      case 'check':
        await recheckPlan(replay, entry);
        break;
      case 'rules':
        await replan(replay, entry);
        break;
      case 'phrase':
        await rephrase(replay, entry);
        break;
      default:
    }
    return entry.outcome;
  }

  #placeOf(path: string): { file: string; line?: number } {
    const { file, journal } = this.replay.record;
    const entry = journal.effects.get(path);
    return { file, ...(entry && { line: journal.entries.indexOf(entry) + 1 }) };
  }
}
