import type { ArtifactRef, Handle, View } from '../contracts/artifact.ts';
import type { CodeIdentity } from '../contracts/component.ts';
import type { FunctionCall } from '../contracts/formula.ts';
import type { GateAction } from '../contracts/gate.ts';
import type { Injected } from '../contracts/injection.ts';
import type { MemoryChange, Passage, Search, Shelf, ShelfContents } from '../contracts/memory.ts';
import type { EmbedOutcome, EmbedRequest, ModelOutcome, ModelRequest } from '../contracts/model.ts';
import type { RulesDecision } from '../contracts/pack.ts';
import type { RemoteMessage } from '../contracts/remote.ts';
import type { Question, StoredInput } from '../contracts/run.ts';
import type { ErrorDetail, ErrorReport } from '../errors/fabric-error.ts';
import type { Json, JsonObject } from '../values/json.ts';
import type { Stop } from './stop.ts';

type Refs = Record<string, ArtifactRef>;

/** Everything that the core can ask of the world: each kind's request, and the value that answers it. */
interface Effects {
  /** Reads a stored input as an artifact. */
  load: {
    request: StoredInput;
    value: {
      handle: Handle;
      settings: JsonObject;
      notes: string[];
      warnings: string[];
      code: CodeIdentity | null;
    };
  };
  compute: {
    request: {
      component: string;
      params: JsonObject;
      inputs: Refs;
      model_written: boolean;
      read?: ArtifactRef;
    };
    value: { result: JsonObject; outputs: Record<string, Handle>; code: CodeIdentity };
  };
  /** The bounded part of an artifact that prompts and references may use. */
  view: { request: { artifact: ArtifactRef; rows: number }; value: View };
  /** A program's pure function. `used` names what it read of the effect's `state`. */
  evaluate: { request: FunctionCall; value: { value: Json; used: string[] } };

  /** Every problem in a flat plan. */
  check: {
    request: {
      plan: Json;
      inputs: Refs;
      model_written: boolean;
      question: string;
      offered?: string[];
      earlier?: string[];
    };
    value: ErrorDetail[];
  };
  /** A plan by a pack's rules: those named, or with null the first that can answer. */
  rules: {
    request: {
      rules: string | null;
      question: string;
      inputs: Refs;
      /** The file that each input was read from, if any. */
      files?: Record<string, string>;
      as_of: string;
      options: JsonObject;
    };
    value: { rules: string; decision: RulesDecision };
  };
  /** The template that a component's `answer` export writes; null if it has none. */
  phrase: {
    request: { component: string; id: string; params: JsonObject; result: Json; inputs: Refs; outputs: Refs };
    value: string | null;
  };
  /** Why a reply was refused. It is recorded so that a later, different guard replays the same attempts. */
  verdict: { request: { problems: ErrorDetail[] }; value: ErrorDetail[] };
  /** What a gate decided about an attempt that gave no reply to keep, and why. */
  gate: { request: { model: string; attempt: number; action: GateAction; reason: string }; value: null };
  /** What one round of a model's work was given. */
  inject: { request: { round: number; injected: Injected[] }; value: null };

  /** A component's own look at the world. */
  read: { request: { component: string; params: JsonObject; model_written: boolean }; value: ArtifactRef };
  /** A file under a skill's `references/`. */
  reference: { request: { skill: string; name: string }; value: string };
  model: { request: ModelRequest; value: ModelOutcome };
  embed: { request: EmbedRequest; value: EmbedOutcome };
  /** A pack's function, or with `remote` one exchange with the remote agent of that name. */
  function: {
    request: {
      name: string;
      instruction: string;
      inputs: Refs;
      options: JsonObject;
      step?: string;
      remote?: RemoteMessage;
    };
    value: Json;
  };
  /** A program's tool. `step` names its idempotency key: its node's path, or that of the call that it repeats. */
  tool: { request: { name: string; args: Json; step: string }; value: Json };
  /** What a shelf holds, with only the `last` exchanges if that is given. */
  recall: { request: { shelf: Shelf; last?: number }; value: ShelfContents };
  /** The best passages first. */
  search: { request: Search; value: Passage[] };
  /** Made once, however often it is performed. */
  remember: { request: { shelf: Shelf; change: MemoryChange }; value: null };
  /** A person's answer. Until there is one, the port rejects with a `paused` error. */
  answer: { request: Question; value: Json };
  /** Takes one tool call from the budget, for a model's call of what is no function. */
  count: { request: null; value: null };
  /** Takes one agent run, and for a child one delegation, from the budget. */
  admit: { request: { agent: string; instruction: string; depth: number }; value: null };
  /** Milliseconds that the run has been running, not counting time when it was stopped. */
  clock: { request: null; value: number };
  sleep: { request: { ms: number }; value: null };
}

export type EffectKind = keyof Effects;
export type RequestOf<Kind extends EffectKind> = Effects[Kind]['request'];
export type ValueOf<Kind extends EffectKind> = Effects[Kind]['value'];

/** `abandoned` is the idempotency key of a call that had started, and whose real outcome nobody saw. */
export type Outcome<Value> = { value: Value } | { error: ErrorReport; abandoned?: string };

export interface Effect<Kind extends EffectKind = EffectKind> {
  /** Unique in the run, and the same on every replay, such as `lead/analyst/fit:compute`. */
  path: string;
  kind: Kind;
  request: RequestOf<Kind>;
  /** For `evaluate`. It is not recorded, since the effects before it say what it holds. */
  state?: StateView;
}

export interface StateView {
  names(): string[];
  read(name: string): Json | undefined;
}

/** What may cut an effect short. Only a handler looks at it, so that the journal holds who won the race. */
export interface Interrupts {
  /** On the `clock` effect's scale. */
  deadline?: number;
  stops: readonly Stop[];
  /** Set in a compensation, where spent tool calls and wall time stop only calls to a model. */
  undoing?: boolean;
}

export interface EffectPort {
  /** A failure is an outcome. It rejects only to pause, or to halt the whole run, as on Ctrl-C or a full disk. */
  perform<Kind extends EffectKind>(
    effect: Effect<Kind>,
    interrupts: Interrupts,
  ): Promise<Outcome<ValueOf<Kind>>>;
}

const PURE_KINDS: ReadonlySet<EffectKind> = new Set(['load', 'compute', 'view', 'evaluate']);

/** Whether doing it again must give the same outcome. */
export function isPure(kind: EffectKind): boolean {
  return PURE_KINDS.has(kind);
}

/** Whether an effect was cut short by a budget, a timeout or another step's failure, and not by its own. */
export function wasInterrupted({ category, details }: ErrorReport): boolean {
  return category === 'budget' || category === 'cancelled' || details[0]?.type === 'timed_out';
}
