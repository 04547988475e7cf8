import type { Injected } from '../../core/contracts/injection.ts';
import type { ToolCall } from '../../core/contracts/model.ts';
import type { Plan } from '../../core/contracts/plan.ts';
import type { AgentRecord, Question, StepRecord, StepStatus, Usage } from '../../core/contracts/run.ts';
import type { ErrorDetail, ErrorReport } from '../../core/errors/fabric-error.ts';
import type { Json, JsonObject } from '../../core/values/json.ts';
import type { ModelCall } from './calls.ts';

/** When something started on the run's clock, and how long it took, in milliseconds. */
export interface Timed {
  at: number;
  ms: number;
}

/** What holds other nodes. One that did nothing, such as a skipped step, has no times. */
interface Branch extends Partial<Timed> {
  path: string;
  name: string;
  usage: Usage;
  /** For a compensation, the path of what it undoes. */
  undoes?: string;
  children: TraceNode[];
}

export interface AgentNode extends Branch {
  kind: 'agent';
  agent: string;
  instruction: string;
  status: AgentRecord['status'] | 'unfinished';
  backend?: string;
}

export interface StepNode extends Branch {
  kind: 'step';
  /** Absent for a component. */
  step_kind?: StepRecord['kind'];
  component: string;
  /** `unfinished` if the run stopped somewhere inside it. */
  status: StepStatus | 'paused' | 'unfinished';
  /** Given for a tool and for a program's own code. */
  result?: Json;
  params: JsonObject;
  rows_in: number[];
  rows_out: number[];
  cached: boolean;
  error?: ErrorReport;
}

export interface GroupNode extends Branch {
  kind: 'group';
  /** `sequence`, `parallel`, `branch`, `map`, `loop` or `iteration`, if that is known. */
  of?: string;
}

export type Leaf = Partial<Timed> &
  (
    | {
        kind: 'input';
        name: string;
        file: string | null;
        rows?: number;
        cached: boolean;
        error?: ErrorReport;
      }
    | { kind: 'plan'; status: 'accepted'; plan: Plan }
    | { kind: 'plan'; status: 'rejected'; problems: ErrorDetail[] }
    | ({ kind: 'call'; tool_calls?: ToolCall[] } & Pick<
        ModelCall,
        | 'number'
        | 'purpose'
        | 'model'
        | 'status'
        | 'problems'
        | 'usage'
        | 'error'
        | 'sent_again_to'
        | 'tool_errors'
      >)
    /** What was injected into the next call. */
    | { kind: 'context'; round: number; injected: Injected[] }
    | {
        kind: 'question';
        question: Question;
        status: 'answered' | 'waiting' | 'failed';
        answer?: Json;
        error?: ErrorReport;
      }
    /** Anything else that a reader should know of, such as a wait or a call to a function. */
    | { kind: 'event'; text: string; error?: ErrorReport }
  );

export type TraceNode = AgentNode | StepNode | GroupNode | Leaf;
