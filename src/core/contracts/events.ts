import type { ErrorDetail } from '../errors/fabric-error.ts';
import type { Json } from '../values/json.ts';
import type { Plan } from './plan.ts';
import type { AgentStatus, Purpose, StepStatus } from './run.ts';

export type RunEvent =
  | { type: 'run_started'; run_id: string }
  /** `torn` says that the journal's last line was cut off, and has been dropped. */
  | { type: 'run_resumed'; run_id: string; recorded_calls: number; torn: boolean }
  | { type: 'input_started'; name: string; file: string | null }
  | { type: 'agent_started'; path: string; agent: string }
  | { type: 'agent_finished'; path: string; agent: string; status: AgentStatus }
  | { type: 'model_called'; path: string; purpose: Purpose; model: string }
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
    };
