import type { Condition, Formula } from './formula.ts';
import type { MemorySource } from './memory.ts';

export type Slot = 'system' | 'messages' | 'tools';

export type Trigger =
  | { on: 'always' }
  | { on: 'rule'; when: Condition }
  | { on: 'tool_return'; tool: string }
  /** Once the model has asked for it through `read_skill`. */
  | { on: 'read_skill' };

type Flavour = 'steering' | 'instruction' | 'skill' | 'fact' | 'memory' | 'retrieval';

/** Something put before a model: slot × trigger × cache. Its tools always go to the `tools` slot. */
export interface Injection<Tool> {
  id: string;
  /** Only a label for the trace. */
  flavour: Flavour;
  description?: string;
  slot: Slot;
  trigger: Trigger;
  /** Whether its text stays the same between calls, so that an endpoint may cache it. */
  cache: boolean;
  /** `agent_skill` names one of the fabric's Agent Skills, which also gives the description. */
  content?: Formula | { recall: MemorySource } | { agent_skill: string };
  tools?: Tool[];
}

/** One injection's part in one round. Its text is in that round's model request. */
export type Injected = {
  id: string;
  flavour: Flavour;
  trigger: 'always' | 'rule' | 'tool_return' | 'read_skill';
  slot: Slot;
  /** What set it off: a rule as written, or the tool that returned. */
  cause?: string;
  /** The round in which it first landed. */
  since: number;
  /** The index of the request's first message that holds it. Absent if it has only tools. */
  position?: number;
  characters: number;
  /** Whether it lies before a cache marker. */
  cached: boolean;
  tools?: string[];
};
