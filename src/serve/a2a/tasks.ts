import { Role, TaskState, type Artifact, type Message, type Part, type Task } from '@a2a-js/sdk';
import { dataPart, textPart } from '../../adapters/a2a/parts.ts';
import { sha256 } from '../../adapters/store/hash.ts';
import type { RunEvent } from '../../core/contracts/events.ts';
import type { Pending, RunResult } from '../../core/contracts/run.ts';
import { describeError } from '../../core/errors/fabric-error.ts';
import type { RunLabel, RunSummary, RunView, ServedStatus } from '../runs/service.ts';

export const STATES: Record<ServedStatus, TaskState> = {
  queued: TaskState.TASK_STATE_SUBMITTED,
  running: TaskState.TASK_STATE_WORKING,
  paused: TaskState.TASK_STATE_INPUT_REQUIRED,
  ok: TaskState.TASK_STATE_COMPLETED,
  partial: TaskState.TASK_STATE_COMPLETED,
  failed: TaskState.TASK_STATE_FAILED,
  interrupted: TaskState.TASK_STATE_FAILED,
  cancelled: TaskState.TASK_STATE_CANCELED,
};

export function isAtWork({ status }: RunSummary): boolean {
  return status === 'queued' || status === 'running';
}

/** A message names no tenant, so it could not go on with a tenant's conversation. */
export function contextOf({ conversation, tenant, run_id: id }: RunLabel): string {
  return tenant === null ? (conversation ?? id) : id;
}

/** A task is a view of its run, and has no store of its own. `objection` is why an answer was not taken. */
export function taskOf(run: RunView, objection?: string): Task {
  const { run_id: id, status } = run;
  const result = isAtWork(run) ? undefined : run.result;
  const parts = [...(objection ? [textPart(`${objection}\n\n`)] : []), ...(result ? remarksOn(result) : [])];
  const state = STATES[status];
  return {
    id,
    contextId: contextOf(run),
    status: { state, message: parts.length > 0 ? agentMessage(run, parts) : undefined, timestamp: undefined },
    artifacts: result && state === TaskState.TASK_STATE_COMPLETED ? [answerOf(result)] : [],
    history: [],
    metadata: undefined,
  };
}

export function agentMessage(run: RunSummary, parts: Part[], occasion = 0): Message {
  return {
    messageId: sha256(JSON.stringify([run.run_id, occasion, parts])).slice(0, 32),
    contextId: contextOf(run),
    taskId: run.run_id,
    role: Role.ROLE_AGENT,
    parts,
    metadata: undefined,
    extensions: [],
    referenceTaskIds: [],
  };
}

/** A draft's tokens are left out: A2A has no way to take them back. */
export function progressOf(event: RunEvent): string | undefined {
  if (event.type === 'agent_started') return `${event.path} started.`;
  return event.type === 'step_finished' ? `${event.path} (${event.component}): ${event.status}.` : undefined;
}

function remarksOn({ pending = [], errors, status }: RunResult): Part[] {
  if (status === 'paused' && pending[0]) return [textPart(wordingOf(pending[0])), dataPart({ pending })];
  return errors.length > 0 ? [textPart(errors.map(describeError).join('\n')), dataPart({ errors })] : [];
}

/** Whoever reads only text must still see what a pack has just replied, or what is to be approved. */
function wordingOf({ kind, text, details }: Pending): string {
  const { reply } = Object(details) as { reply?: unknown };
  if (kind === 'approval') return `${text} ${JSON.stringify(details ?? {})} Answer yes or no.`;
  return typeof reply === 'string' && !text.includes(reply) ? `${reply}\n\n${text}` : text;
}

function answerOf(result: RunResult): Artifact {
  const { run_id, head, status, answer, output, method, warnings, errors } = result;
  const data = { run_id, head, status, claims: answer.claims, output, method, warnings, errors };
  return {
    artifactId: 'answer',
    name: 'answer',
    description: '',
    parts: [...(answer.text ? [textPart(answer.text)] : []), dataPart(data)],
    metadata: undefined,
    extensions: [],
  };
}
