import { CancellationScope } from '@temporalio/workflow';
import type { Model, ModelCallOptions } from '../../core/contracts/model.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import type { EffectKind, StateView } from '../../core/runtime/effects.ts';
import type { Json } from '../../core/values/json.ts';
import type { Occasion, Performers, WorkKind } from '../../fabric/handlers/performers.ts';
import type { Done, Task } from '../protocol.ts';
import { activities } from './activities.ts';
import { faultOf } from './failures.ts';

const MAX_SUMMARY_CHARS = 100;

/** A run's performers and its model, each call of which is an activity. */
export class RemoteWork {
  readonly cached = new Set<string>();

  constructor(
    private readonly run: Pick<Task, 'runId' | 'turn'>,
    private readonly onFault: (error: FabricError) => void,
  ) {}

  /** Every kind is sent alike, so none needs naming here. */
  readonly performers = new Proxy({} as Performers<WorkKind>, {
    get:
      (_, kind: WorkKind) =>
      (request: unknown, { path, state, signal }: Occasion) =>
        this.#perform({ kind, path, request, state: state && snapshotOf(state) }, signal()),
  });

  readonly model: Model = {
    complete: (request, options) => this.#call('model', request, options),
    embed: (request, options) => this.#call('embed', request, options),
  };

  #call<Result>(kind: EffectKind, request: unknown, { path, signal }: ModelCallOptions): Promise<Result> {
    return this.#perform({ kind, path, request }, signal) as Promise<Result>;
  }

  async #perform(effect: Omit<Task, 'runId' | 'turn'>, signal: AbortSignal): Promise<unknown> {
    const { outcome, cached } = await this.#send({ ...this.run, ...effect }, signal);
    if ('error' in outcome) throw FabricError.fromReport(outcome.error);
    if (cached) this.cached.add(effect.path);
    return outcome.value;
  }

  async #send(task: Task, signal: AbortSignal): Promise<Done> {
    const scope = new CancellationScope();
    signal.addEventListener('abort', () => scope.cancel());
    try {
      return await scope.run(() =>
        activities.perform.executeWithOptions({ summary: task.path.slice(-MAX_SUMMARY_CHARS) }, [task]),
      );
    } catch (error) {
      if (signal.aborted) throw error;
      const fault = faultOf(error);
      this.onFault(fault);
      // Of all errors, only the journal's are not recorded as the effect's outcome.
      throw new FabricError('journal', fault.message, fault.details);
    }
  }
}

function snapshotOf(state: StateView): [string, Json][] {
  return state.names().map((name) => [name, state.read(name) ?? null]);
}
