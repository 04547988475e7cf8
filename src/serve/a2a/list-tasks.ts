import { TaskState, type ListTasksRequest, type ListTasksResponse } from '@a2a-js/sdk';
import { RequestMalformedError, UnsupportedOperationError } from '@a2a-js/sdk/errors';
import type { RunService, RunView } from '../runs/service.ts';
import { contextOf, STATES, taskOf } from './tasks.ts';

const MAX_PAGE = 100;

/** One agent's tasks, newest first. A page's token is the id of its last task. */
export async function listTasks(
  service: RunService,
  read: (id: string) => Promise<RunView>,
  target: string | undefined,
  { contextId, status, pageSize = 50, pageToken, statusTimestampAfter }: ListTasksRequest,
): Promise<ListTasksResponse> {
  if (statusTimestampAfter) throw new UnsupportedOperationError('Tasks cannot be listed by time.');
  if (!(pageSize >= 1 && pageSize <= MAX_PAGE))
    throw new RequestMalformedError(`pageSize must be from 1 to ${MAX_PAGE}.`);
  // The SDK's client writes a status that was left out as UNRECOGNIZED.
  const isFiltered = ![TaskState.TASK_STATE_UNSPECIFIED, TaskState.UNRECOGNIZED].includes(status);
  const ids = await service.find(
    (run) => run.target === (target ?? null) && (!contextId || contextOf(run) === contextId),
    isFiltered ? (found) => STATES[found] === status : undefined,
  );
  const rest = ids.filter((id) => !pageToken || id < pageToken);
  const page = rest.slice(0, pageSize);
  return {
    tasks: await Promise.all(page.map(async (id) => taskOf(await read(id)))),
    nextPageToken: rest.length > page.length ? page.at(-1)! : '',
    pageSize,
    totalSize: ids.length,
  };
}
