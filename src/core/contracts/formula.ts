import type { Expression } from '../expressions/tree.ts';
import type { Json } from '../values/json.ts';

/** One of the program's pure functions. It reads what is in scope, and `verify` calls it again. */
export interface FunctionCall {
  call: string;
  with?: Json;
}

/** A value that is worked out when its node starts. */
export type Formula =
  /** As it is: no text in it is read as a reference. */
  | { value: Json }
  /** With each whole `{{node.result.path}}` filled in. */
  | { fill: Json }
  | FunctionCall;

export type Condition = Expression | FunctionCall;
