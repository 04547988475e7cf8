import {
  AgentCard,
  TaskState,
  type Message,
  type SendMessageRequest,
  type StreamResponse,
  type Task,
  type TaskStatus,
} from '@a2a-js/sdk';
import {
  ContentTypeNotSupportedError,
  PushNotificationNotSupportedError,
  RequestMalformedError,
  TaskNotCancelableError,
  TaskNotFoundError,
  UnsupportedOperationError,
} from '@a2a-js/sdk/errors';
import type { A2ARequestHandler } from '@a2a-js/sdk/server';
import { textPart } from '../../adapters/a2a/parts.ts';
import { describeError, FabricError } from '../../core/errors/fabric-error.ts';
import type { ServeContext } from '../context.ts';
import type { RunSummary, RunView } from '../runs/service.ts';
import { answerTask } from './answer-task.ts';
import type { Endpoint } from './endpoints.ts';
import { listTasks } from './list-tasks.ts';
import { startTask } from './start-task.ts';
import { agentMessage, contextOf, isAtWork, progressOf, taskOf } from './tasks.ts';

type Stream = AsyncGenerator<StreamResponse, void, undefined>;

/** One request to one agent. `signal` ends its waiting, and leaves the run going. */
export interface Call {
  context: ServeContext;
  endpoint: Endpoint;
  origin: string;
  signal: AbortSignal;
  /** A run, as a caller may see it. */
  read: (id: string) => Promise<RunView>;
}

interface Accepted {
  run: RunView;
  /** The events up to this one came before the message. */
  seen: number;
  objection?: string | undefined;
}

/** The SDK's own handler keeps tasks in a store beside the work. Here a task is its run, so it outlives the process. */
export function handlerFor(call: Call): A2ARequestHandler {
  const { context, endpoint, origin, signal, read } = call;
  const { service } = context;
  const noPush = (): Promise<never> => Promise.reject(new PushNotificationNotSupportedError());
  return {
    getAgentCard: () => Promise.resolve(AgentCard.fromJSON(endpoint.cardAt(origin))),
    getAuthenticatedExtendedAgentCard: () =>
      Promise.reject(new UnsupportedOperationError('There is no extended card.')),
    sendMessage: (request) =>
      translated(async () => {
        const { run, objection } = await accept(call, request);
        if (request.configuration?.returnImmediately || !isAtWork(run)) return taskOf(run, objection);
        await service.wait(run.run_id, signal);
        return taskOf(await read(run.run_id));
      }),
    async *sendMessageStream(request): Stream {
      yield* follow(call, await translated(() => accept(call, request)));
    },
    async *resubscribe({ id }): Stream {
      const run = await translated(() => read(id));
      if (!isAtWork(run) && run.status !== 'paused')
        throw new UnsupportedOperationError(`The task ${id} has ended. GetTask gives its result.`);
      yield* follow(call, { run, seen: 0 });
    },
    getTask: ({ id }) => translated(async () => taskOf(await read(id))),
    cancelTask: ({ id }) => translated(() => cancel(call, id)),
    listTasks: (request) => translated(() => listTasks(service, read, endpoint.target, request)),
    createTaskPushNotificationConfig: noPush,
    getTaskPushNotificationConfig: noPush,
    listTaskPushNotificationConfigs: noPush,
    deleteTaskPushNotificationConfig: noPush,
  };
}

async function accept({ context, endpoint, read }: Call, request: SendMessageRequest): Promise<Accepted> {
  const { service } = context;
  const message = messageIn(request);
  if (!message.taskId) {
    const { run_id: id } = await startTask(service, endpoint, message);
    return { run: await read(id), seen: 0 };
  }
  const before = await read(message.taskId);
  let seen = 0;
  if (before.status === 'paused') for await (const { seq } of service.events(before.run_id)) seen = seq;
  const objection = await answerTask(service, before, message);
  return { run: await read(before.run_id), seen, objection };
}

function messageIn({ message, configuration }: SendMessageRequest): Message {
  if (!message?.messageId) throw new RequestMalformedError('A message with a messageId is required.');
  if (configuration?.taskPushNotificationConfig) throw new PushNotificationNotSupportedError();
  if (message.parts.some(({ content }) => content?.$case === 'url'))
    throw new ContentTypeNotSupportedError(`A file's URL is never fetched. Send its bytes in "raw".`);
  return message;
}

async function cancel({ context, read }: Call, id: string): Promise<Task> {
  await context.service.cancel(id);
  const run = await read(id);
  if (run.status !== 'cancelled') throw new TaskNotCancelableError(`The task ${id} has already ended.`);
  return taskOf(run);
}

async function* follow(
  { context: { service }, signal, read }: Call,
  { run, seen, objection }: Accepted,
): Stream {
  const { run_id: id } = run;
  yield { payload: { $case: 'task', value: taskOf(run, objection) } };
  if (!isAtWork(run)) return;
  for await (const { seq, event } of service.events(id, seen, signal)) {
    const progress = progressOf(event);
    if (!progress) continue;
    const message = agentMessage(run, [textPart(progress)], seq);
    yield statusUpdate(run, { state: TaskState.TASK_STATE_WORKING, message, timestamp: undefined });
  }
  await service.wait(id, signal);
  const { artifacts, status, contextId } = taskOf(await read(id));
  for (const artifact of artifacts) {
    const value = { taskId: id, contextId, artifact, append: false, lastChunk: true, metadata: undefined };
    yield { payload: { $case: 'artifactUpdate', value } };
  }
  yield statusUpdate(run, status);
}

function statusUpdate(run: RunSummary, status: TaskStatus | undefined): StreamResponse {
  const value = { taskId: run.run_id, contextId: contextOf(run), status, metadata: undefined };
  return { payload: { $case: 'statusUpdate', value } };
}

/** Words the run service's refusals as the protocol's errors. */
async function translated<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!FabricError.is(error)) throw error;
    const type = error.details[0]?.type ?? '';
    const text = describeError(error.toJSON());
    if (type === 'unknown_run') throw new TaskNotFoundError(text);
    if (type === 'run_finished') throw new TaskNotCancelableError(text);
    if (type === 'idempotency_conflict')
      throw new RequestMalformedError('This messageId has been used for another message. Give each its own.');
    const isOurs = error.category === 'journal' || type === 'queue_full' || type === 'shutting_down';
    throw isOurs ? new Error(text, { cause: error }) : new RequestMalformedError(text);
  }
}
