import { sha256 } from '../../adapters/store/hash.ts';
import type { KeyUse, Order } from '../../adapters/store/served-runs.ts';
import type { Json } from '../../core/values/json.ts';
import { heldElsewhere, keyConflict } from './refusals.ts';
import type { Shelf } from './shelf.ts';

/** An answer's idempotency key. It is tied to one question, so that a retry cannot answer the next. */
export class AnswerKey {
  /** The question that the key came for, if it has come before. */
  readonly question: string | undefined;
  /** Whether its answer was taken then. A crash can come between tying the key and taking the answer. */
  readonly isSpent: boolean;

  constructor(
    private readonly shelf: Shelf,
    private readonly runId: string,
    private readonly use: KeyUse,
  ) {
    const earlier = shelf.answerKey(runId, use.hash);
    if (earlier && earlier.request !== use.request) throw keyConflict();
    this.question = earlier?.question;
    this.isSpent = earlier !== undefined && this.#takenAt(earlier.question) === earlier.answer;
  }

  /** To be called while the run is claimed, and before the answer is stored. */
  tie({ question, value }: NonNullable<Order['answer']>): void {
    const { shelf, runId, use } = this;
    if (shelf.answerKey(runId, use.hash)?.question !== this.question) throw heldElsewhere(runId);
    shelf.saveAnswerKey(runId, use.hash, { request: use.request, question, answer: hashOf(value) });
  }

  /** The order is read first, since it is removed only once the journal has its answer. */
  #takenAt(question: string): string | undefined {
    const ordered = this.shelf.order(this.runId)?.answer;
    if (ordered?.question === question) return hashOf(ordered.value);
    const outcome = this.shelf.journal(this.runId)?.effects.get(question)?.outcome;
    return outcome && 'value' in outcome ? hashOf(outcome.value as Json) : undefined;
  }
}

function hashOf(value: Json): string {
  return sha256(JSON.stringify(value));
}
