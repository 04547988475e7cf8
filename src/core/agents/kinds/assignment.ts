import type { Agent } from '../../contracts/agent.ts';
import type { Answer, Source } from '../../contracts/answer.ts';
import type { AgentStatus } from '../../contracts/run.ts';
import { FabricError, type ErrorReport } from '../../errors/fabric-error.ts';
import type { Value, Values } from '../../runtime/outcome.ts';
import type { Place } from '../../runtime/place.ts';
import type { Json } from '../../values/json.ts';
import { NO_ANSWER } from '../answers/compose.ts';

/** An answer with the steps behind it, so that whoever reads it can cite the same numbers. */
interface Report {
  answer: Answer;
  sources: Readonly<Record<string, Source>>;
  errors: ErrorReport[];
}

/** An agent's output carries its report. */
export type Posting = Value & { report?: Report };

/** Run inputs by name, agents' outputs by path, and their exposed outputs as `<path>.<name>`. Never changed in place. */
export type Blackboard = Readonly<Record<string, Posting>>;

export interface Assignment<Kind extends Agent = Agent> {
  agent: Kind;
  instruction: string;
  /** What it was handed, by blackboard key. */
  inputs: Blackboard;
  /** The whole blackboard, as it was when the agent started. */
  board: Blackboard;
  depth: number;
  place: Place;
}

export interface AgentOutcome extends Report {
  status: AgentStatus;
  /** What goes on the blackboard under its path. */
  output: Json;
  outputs: Values;
  /** What it and its children added to the blackboard. */
  posted?: Blackboard;
}

export function agentFailure(...errors: ErrorReport[]): AgentOutcome {
  return { status: 'failed', answer: NO_ANSWER, sources: {}, output: null, outputs: {}, errors };
}

export const ADD_A_FILE = 'No file was given. Name one after the question: heddle ask "QUESTION" FILE.';

export function cannotAnswer(msg: string, hint?: string): ErrorReport {
  return new FabricError('agent', msg, [
    { loc: [], type: 'cannot_answer', msg, ...(hint && { hint }) },
  ]).toJSON();
}

/** An agent's own `inputs`, else all of the run's; an `llm` agent gets none unless it names them. */
export function defaultKeys(agent: Agent, board: Blackboard): string[] {
  if (agent.inputs.length > 0 || agent.kind === 'llm') return agent.inputs;
  return Object.keys(board).filter((key) => 'input' in board[key]!.from && !key.includes('/'));
}

/** A model's reason is not grounded, so one that holds a number says so. */
export function modelDeclined(reason: string, hint?: string): ErrorReport {
  const caveat = /\d/.test(reason) && "These are the model's words: no number in them was computed.";
  return cannotAnswer(reason, [caveat, hint].filter(Boolean).join(' '));
}
