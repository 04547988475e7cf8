import type { JsonObject } from '../values/json.ts';
import type { Formula, FunctionCall } from './formula.ts';
import type { Gate } from './gate.ts';
import type { Injection } from './injection.ts';
import type { ServerTools } from './mcp.ts';

/** Something that a model may call. `Node` is a plan node. */
export type Tool<Node> = SingleTool<Node> | ServerTools;

export type SingleTool<Node> = {
  name: string;
  /** A person must agree to each call, so the run pauses. */
  approval?: boolean;
  /** What that person is shown, in place of the arguments, which are its `input`. */
  shown?: Formula;
} & (
  | { component: string; description?: string }
  /** One of the fabric's agents. */
  | { agent: string; description?: string }
  /** Runs with the call's arguments as `input`. `parameters` is a JSON Schema, which they are held to. */
  | { node: Node; description: string; parameters: JsonObject }
);

/** One reply from a model, which may first call tools, a bounded number of times. */
export interface ModelTask<Node> {
  system?: Formula;
  /** The user's message. Anything but text is sent as JSON. */
  prompt: Formula;
  /** Earlier messages, as a list of `{role, content}`. */
  history?: Formula;
  /** A list of `Attachment`s, sent with the prompt. */
  attachments?: Formula;
  model?: string;
  temperature?: number;
  max_tokens?: number;
  /** Sampling settings that go to the endpoint as they are, such as `top_p`. */
  sampling?: JsonObject;
  /** Total attempts at one valid reply. */
  max_attempts?: number;
  /** A JSON Schema. With one the result is the object; without, the text. */
  output?: JsonObject;
  /** Sees the result as `reply`, and gives `{value}` to accept it or `{problems}` to send it back. */
  check?: FunctionCall;
  /** Whether typed numbers are refused. Otherwise they are marked as quoted. */
  grounding: boolean;
  /** Earlier nodes whose results the model is shown, and may refer to. */
  cite?: string[];
  tools?: Tool<Node>[];
  tool_choice?: 'auto' | 'required' | 'none';
  /** The most replies that may call tools. */
  max_rounds?: number;
  max_calls_per_round?: number;
  /** The most calls of these tools together, over all rounds. A further one is refused, and the model is told. */
  quota?: { tools: string[]; calls: number };
  /** Tools whose success ends the loop after that round, with no further reply. */
  stop_on?: string[];
  /** Makes the result `{reply, calls: [{tool, args, result}]}`, listing the calls that succeeded. */
  report_calls?: boolean;
  injections?: Injection<Tool<Node>>[];
  gate?: Gate;
}
