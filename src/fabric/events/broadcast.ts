import type { RunEvent } from '../../core/contracts/events.ts';
import type { EmbedOutcome, Model, ModelOutcome } from '../../core/contracts/model.ts';
import type { RunOutcome } from '../../core/contracts/run.ts';
import type { Effect, EffectPort, Outcome } from '../../core/runtime/effects.ts';
import { Draft } from './draft.ts';
import { tell, type Listener } from './listener.ts';

/** Tells one run's listener what the core says, and what only the handlers know: tokens and spend. */
export class Broadcast {
  /** The paths whose latest reply has been shown, in part or whole. */
  readonly #shown = new Set<string>();

  constructor(
    private readonly runId: string,
    private readonly listener: Listener | undefined,
  ) {}

  emit(event: RunEvent): void {
    if (!this.listener) return;
    if (event.type === 'token') this.#shown.add(event.path);
    if (event.type === 'model_called') this.#shown.delete(event.path);
    if (voidsDraft(event)) this.#drop(event.path);
    tell(this.listener, event);
  }

  finish({ status, usage, pending }: RunOutcome): void {
    if (pending) this.emit({ type: 'paused', run_id: this.runId, pending });
    this.emit({ type: 'run_finished', run_id: this.runId, status, usage });
  }

  /** Streams each reply that somebody listens for, as far as its request reveals it. */
  model(model: Model): Model {
    return {
      ...(model.embed && { embed: model.embed.bind(model) }),
      complete: async (request, options) => {
        const { reveal = request.json ? 'nothing' : 'words' } = request;
        if (reveal === 'nothing' || !this.listener?.wantsTokens) return model.complete(request, options);
        const path = placeOf(options.path);
        const draft = new Draft(reveal, (text) => this.emit({ type: 'token', path, text }));
        const abandon = (): void => {
          draft.abandon();
          this.#drop(path);
        };
        options.signal.addEventListener('abort', abandon);
        try {
          const outcome = await model.complete(request, { ...options, onText: (piece) => draft.add(piece) });
          if ('reply' in outcome) draft.finish(outcome.reply.text);
          else abandon();
          return outcome;
        } catch (error) {
          if (!options.signal.aborted) abandon();
          throw error;
        } finally {
          options.signal.removeEventListener('abort', abandon);
        }
      },
    };
  }

  /** Reports each call that was paid for, whether now or before the run was resumed. */
  port(port: EffectPort, wasRecorded: (path: string) => boolean): EffectPort {
    if (!this.listener) return port;
    return {
      perform: async (effect, interrupts) => {
        const outcome = await port.perform(effect, interrupts);
        if (effect.kind === 'model' || effect.kind === 'embed') {
          const call = effect as Effect<'model' | 'embed'>;
          this.#report(call, outcome as Outcome<ModelOutcome | EmbedOutcome>, wasRecorded(effect.path));
        }
        return outcome;
      },
    };
  }

  #report(
    { path, request }: Effect<'model' | 'embed'>,
    outcome: Outcome<ModelOutcome | EmbedOutcome>,
    replayed: boolean,
  ): void {
    if ('error' in outcome) return;
    const { value } = outcome;
    this.emit({
      type: 'model_finished',
      run_id: this.runId,
      path: placeOf(path),
      call: path,
      model: request.model,
      usage: value.usage,
      error: 'error' in value ? (value.error.details[0]?.type ?? value.error.category) : null,
      replayed,
    });
  }

  #drop(path: string): void {
    if (this.#shown.delete(path)) this.emit({ type: 'draft_dropped', path });
  }
}

function voidsDraft(event: RunEvent): event is RunEvent & { path: string } {
  return event.type === 'reply_rejected' || event.type === 'gate_decided';
}

function placeOf(effectPath: string): string {
  return effectPath.slice(0, effectPath.lastIndexOf(':'));
}
