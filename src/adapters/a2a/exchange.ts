import { setTimeout as sleep } from 'node:timers/promises';
import { Role, TaskState, type Message, type Part, type Task } from '@a2a-js/sdk';
import type { Client } from '@a2a-js/sdk/client';
import { TaskNotFoundError } from '@a2a-js/sdk/errors';
import type { RemoteAgent } from '../../core/contracts/agent.ts';
import type { RemoteMessage, RemotePart, RemoteReply, RemoteState } from '../../core/contracts/remote.ts';
import { FabricError, messageOf } from '../../core/errors/fabric-error.ts';
import { mapTexts, redactor } from '../models/redact.ts';
import type { BlobSource } from '../store/blobs.ts';
import { connect, remoteFault } from './connect.ts';
import { dataIn, dataPart, textIn, textPart } from './parts.ts';

const FIRST_POLL_MS = 20;
const LAST_POLL_MS = 2000;
/** With waits that double, these span about ten seconds: enough for an agent to be restarted. */
const MAX_FAILED_POLLS = 10;
const CANCEL_MS = 2000;
const MAX_FAULT_CHARS = 500;

const AT_REST: Partial<Record<TaskState, RemoteState>> = {
  [TaskState.TASK_STATE_COMPLETED]: 'completed',
  [TaskState.TASK_STATE_INPUT_REQUIRED]: 'input_required',
  [TaskState.TASK_STATE_AUTH_REQUIRED]: 'auth_required',
  [TaskState.TASK_STATE_FAILED]: 'failed',
  [TaskState.TASK_STATE_REJECTED]: 'rejected',
  [TaskState.TASK_STATE_CANCELED]: 'cancelled',
};

export interface Exchange extends RemoteMessage {
  agent: RemoteAgent;
  text: string;
  /** The same whenever this exchange is repeated. */
  messageId: string;
  env: Readonly<Record<string, string | undefined>>;
  blobs: BlobSource;
  signal: AbortSignal;
}

/** Sends one message, and waits until its task ends or asks something. The token is in nothing that comes out. */
export async function exchange(given: Exchange): Promise<RemoteReply> {
  const { agent } = given;
  const token = tokenOf(given);
  const secrets = redactor(token ? [token] : []);
  const hide = (text: string): string => secrets.text(text);
  try {
    return mapTexts(await withinTime(given, token), hide, hide);
  } catch (error) {
    if (FabricError.is(error)) throw FabricError.fromReport(mapTexts(error.toJSON(), hide));
    throw remoteFault(
      agent,
      'remote_error',
      `gave an error: ${hide(messageOf(error)).slice(0, MAX_FAULT_CHARS)}`,
    );
  }
}

function tokenOf({ agent, env }: Exchange): string | undefined {
  const { token_env: variable } = agent;
  if (variable === undefined) return undefined;
  const token = Object.hasOwn(env, variable) ? env[variable]?.trim() : undefined;
  if (token && /^[!-~]+$/.test(token)) return token;
  const state = token ? 'holds a space or a character that is not ASCII' : 'is not set';
  throw remoteFault(agent, 'missing_token', `needs a token, but ${variable} ${state}.`);
}

/** A run that is only interrupted leaves the task alone, so that resuming it finds the task again. */
async function withinTime(given: Exchange, token: string | undefined): Promise<RemoteReply> {
  const { agent } = given;
  const deadline = AbortSignal.timeout(Math.ceil(agent.timeout_sec * 1000));
  const signal = AbortSignal.any([given.signal, deadline]);
  let client: Client | undefined;
  let { task } = given;
  try {
    client = await connect(agent, token, signal);
    // The task's id is wanted early, to cancel it by. An answer blocks, or its old question could come back.
    const configuration = {
      returnImmediately: !task,
      acceptedOutputModes: [],
      taskPushNotificationConfig: undefined,
    };
    const request = { tenant: '', message: messageFor(given), configuration, metadata: undefined };
    const sent = await client.sendMessage(request, { signal });
    if ('messageId' in sent) return { state: 'completed', task: null, ...contentOf([sent.parts]) };
    task = { id: sent.id, context: sent.contextId };
    return { task, ...(await atRest(client, sent, signal)) };
  } catch (error) {
    if (!deadline.aborted) throw error;
    if (client && task && (await cancel(client, task.id)))
      return { state: 'timed_out', task, ...contentOf([]) };
    const what = `did not answer in ${agent.timeout_sec} s, and may still be at work.`;
    throw remoteFault(agent, 'remote_timed_out', what, 'Raise timeout_sec in its AGENT.md.');
  }
}

async function atRest(client: Client, first: Task, signal: AbortSignal): Promise<Omit<RemoteReply, 'task'>> {
  let task = first;
  for (let wait = FIRST_POLL_MS; ; wait = Math.min(wait * 1.5, LAST_POLL_MS)) {
    const state = task.status && AT_REST[task.status.state];
    const artifacts = state === 'completed' ? task.artifacts.map(({ parts }) => parts) : [];
    if (state)
      return { state, ...contentOf(artifacts.length > 0 ? artifacts : [task.status?.message?.parts ?? []]) };
    task = await poll(client, first.id, wait, signal);
  }
}

/** The task goes on whether or not a poll arrives, and asking again changes nothing. */
async function poll(client: Client, id: string, wait: number, signal: AbortSignal): Promise<Task> {
  for (let attempt = 1; ; attempt++, wait = Math.min(wait * 2, LAST_POLL_MS)) {
    await sleep(wait, undefined, { signal });
    try {
      return await client.getTask({ tenant: '', id, historyLength: 0 }, { signal });
    } catch (error) {
      if (attempt === MAX_FAILED_POLLS || !mayPass(error)) throw error;
    }
  }
}

function mayPass(error: unknown): boolean {
  if (FabricError.is(error)) return error.details[0]?.type === 'connection_error';
  return !(error instanceof TaskNotFoundError);
}

function cancel(client: Client, id: string): Promise<boolean> {
  return client
    .cancelTask({ tenant: '', id, metadata: undefined }, { signal: AbortSignal.timeout(CANCEL_MS) })
    .then(
      () => true,
      () => false,
    );
}

/** An artifact that was streamed holds its text in pieces, which may cut a number in two. */
function contentOf(groups: readonly Part[][]): Pick<RemoteReply, 'text' | 'data' | 'files'> {
  const parts = groups.flat();
  const files = parts.filter(({ content }) => content?.$case === 'raw' || content?.$case === 'url');
  return {
    text: groups
      .map((group) => textIn(group, ''))
      .filter(Boolean)
      .join('\n\n'),
    data: dataIn(parts),
    files: files.map(({ filename }) => filename || 'one with no name'),
  };
}

function messageFor({ messageId, text, parts, task, blobs }: Exchange): Message {
  return {
    messageId,
    role: Role.ROLE_USER,
    taskId: task?.id ?? '',
    contextId: task?.context ?? '',
    parts: [textPart(text), ...parts.map((part) => partFor(part, blobs))],
    metadata: undefined,
    extensions: [],
    referenceTaskIds: [],
  };
}

function partFor(part: RemotePart, blobs: BlobSource): Part {
  if ('text' in part) return textPart(part.text);
  if ('data' in part) return dataPart(part.data, { input: part.name });
  return {
    content: { $case: 'raw', value: Buffer.from(blobs.get(part.hash)) },
    filename: part.file,
    mediaType: '',
    metadata: { input: part.name, options: part.options },
  };
}
