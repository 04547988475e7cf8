import type { FunctionCall } from '../../core/contracts/formula.ts';
import type { StateView, ValueOf } from '../../core/runtime/effects.ts';
import type { Json } from '../../core/values/json.ts';
import { evaluateFunction } from '../../fabric/handlers/program-code.ts';
import type { Workshop } from '../../fabric/handlers/workshop.ts';

/** After asking for this many results one by one, a closure is sent them all. */
const MAX_ASKS = 3;

/** A workflow's export, and the hash that its module had when the server loaded it. */
export interface WorkflowModule {
  file: string;
  exported: string;
  hash: string;
}

/** A list or an object has an `id`, under which a thread keeps it for the run. After that, the id is enough. */
export type SentResult = { id?: number; value: Json | undefined } | { id: number };

export interface ClosureTask {
  module: WorkflowModule;
  call: FunctionCall;
  /** Every result that the closure may read. */
  names: string[];
  /** Those that it is expected to. */
  sent: Map<string, SentResult>;
}

export type ClosureReply =
  | { type: 'value'; value: ValueOf<'evaluate'> }
  | { type: 'needs'; name: string }
  /** The thread cannot load the code that the server loaded. */
  | { type: 'unloadable' };

/**
 * Has a workflow's closures called in threads. Copying every earlier result for each would be slow, so one is
 * sent what it read last time. It is pure, so if it needs more it is simply called again.
 */
export class ModuleWorkflow {
  readonly #lastRead = new Map<string, readonly string[]>();
  readonly #ids = new WeakMap<object, number>();
  #lastId = 0;

  constructor(
    private readonly module: WorkflowModule,
    private readonly own: Pick<Workshop, 'program' | 'spec'>,
  ) {}

  async evaluate(
    call: FunctionCall,
    state: StateView,
    submit: (task: ClosureTask) => Promise<ClosureReply>,
  ): Promise<ValueOf<'evaluate'>> {
    const names = state.names();
    let wanted = this.#lastRead.get(call.call) ?? [];
    for (let asks = 0; ; asks++) {
      const sent = new Map(wanted.map((name) => [name, this.#pack(state.read(name), asks > 0)]));
      const reply = await submit({ module: this.module, call, names, sent });
      if (reply.type === 'unloadable') return evaluateFunction(this.own, call, state);
      if (reply.type === 'value') {
        this.#lastRead.set(call.call, reply.value.used);
        return reply.value;
      }
      wanted = asks < MAX_ASKS ? [...wanted, reply.name] : names;
    }
  }

  #pack(value: Json | undefined, isRetry: boolean): SentResult {
    if (typeof value !== 'object' || value === null) return { value };
    const id = this.#ids.get(value);
    if (id !== undefined) return isRetry ? { id, value } : { id };
    this.#ids.set(value, ++this.#lastId);
    return { id: this.#lastId, value };
  }
}
