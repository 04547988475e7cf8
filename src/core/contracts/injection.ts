import type { Condition, Formula } from './formula.ts';
import type { MemorySource } from './memory.ts';

export type Slot = 'system' | 'messages' | 'tools';

export type Trigger =
  | { on: 'always' }
  | { on: 'rule'; when: Condition }
  | { on: 'tool_return'; tool: string }
  /** Once the model has asked for it through `read_skill`. */
  | { on: 'read_skill' };

/** Something put before a model: slot × trigger × cache. Its tools always go to the `tools` slot. */
export interface Injection<Tool> {
  id: string;
  /** Only a label for the trace. */
  flavour: 'steering' | 'instruction' | 'skill' | 'fact' | 'memory' | 'retrieval';
  description?: string;
  slot: Slot;
  trigger: Trigger;
  /** Whether its text stays the same between calls, so that an endpoint may cache it. */
  cache: boolean;
  content?: Formula | { recall: MemorySource };
  tools?: Tool[];
}
