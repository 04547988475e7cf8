import type { ErrorDetail } from '../errors/fabric-error.ts';
import type { Json } from '../values/json.ts';
import type { GateAction } from './gate.ts';
import type { ModelUsage } from './model.ts';
import type { Plan } from './plan.ts';
import type { AgentStatus, Pending, Purpose, RunStatus, StepStatus, Usage } from './run.ts';

export type RunEvent =
  | { type: 'run_started'; run_id: string }
  /** `torn` says that the journal's last line was cut off, and has been dropped. */
  | { type: 'run_resumed'; run_id: string; recorded_calls: number; torn: boolean }
  | { type: 'input_started'; name: string; file: string | null }
  | { type: 'agent_started'; path: string; agent: string }
  | { type: 'agent_finished'; path: string; agent: string; status: AgentStatus }
  | { type: 'model_called'; path: string; purpose: Purpose; model: string }
  /** A piece of a reply that is still a draft. */
  | { type: 'token'; path: string; text: string }
  /** The tokens at `path` since its last `model_called` are void. */
  | { type: 'draft_dropped'; path: string }
  | {
      type: 'model_finished';
      run_id: string;
      path: string;
      /** Unique in the run, and the same when it is resumed. */
      call: string;
      model: string;
      usage: ModelUsage;
      /** The failure's type. */
      error: string | null;
      /** Whether it was read from the journal, having been paid for earlier. */
      replayed: boolean;
    }
  | { type: 'gate_decided'; path: string; model: string; attempt: number; action: GateAction; reason: string }
  | { type: 'reply_rejected'; path: string; purpose: Purpose; problems: ErrorDetail[] }
  | { type: 'plan_accepted'; path: string; plan: Plan }
  | { type: 'step_started'; path: string; component: string }
  | { type: 'step_finished'; path: string; component: string; status: StepStatus; result: Json }
  | { type: 'tool_called'; path: string; tool: string; args: Json }
  | {
      type: 'injected';
      path: string;
      round: number;
      id: string;
      flavour: string;
      trigger: string;
      slot: string;
    }
  | { type: 'paused'; run_id: string; pending: Pending[] }
  | { type: 'run_finished'; run_id: string; status: RunStatus; usage: Usage };

export type EventOf<Type extends RunEvent['type']> = Extract<RunEvent, { type: Type }>;
