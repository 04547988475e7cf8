import type { Context } from 'hono';
import type { ServeContext } from '../context.ts';
import type { RunSummary, ServedRequest } from '../runs/service.ts';
import { limitedBody, type BodyLimit } from './bodies.ts';
import { eventStream, type StreamSettings } from './event-stream.ts';
import { refusal } from '../runs/refusals.ts';
import * as requests from './requests.ts';
import { route, type Reply, type Route } from './route.ts';

const STARTED: Record<number, Reply> = {
  200: ['With `wait`: the result, whose `status` says how the run went.', 'Result'],
  202: ['The run is on disk, and will go on.', 'RunSummary'],
  429: ['The queue is full. See Retry-After.', 'Error'],
};

export function uploadRoute({ service }: ServeContext, limit: BodyLimit): Route {
  return route({
    id: 'uploadInput',
    method: 'post',
    url: '/inputs',
    summary: 'Upload a file, as the whole body',
    takes: { query: requests.uploadQuery },
    takesFile: true,
    replies: { 201: ['The file is stored.', 'Input'], 413: ['The file is too large.', 'Error'] },
    async handle(c, { query }) {
      if (/^multipart\//i.test(c.req.header('content-type') ?? '')) {
        const hint = "Send the file's bytes as the body, as curl --data-binary @FILE does.";
        throw refusal('unsupported_media_type', 'An upload is not a form.', hint);
      }
      const body = limitedBody(c.req.raw, { ...limit, type: 'upload_too_large' });
      return c.json(await service.upload(query.name, body), 201);
    },
  });
}

export function runRoutes(context: ServeContext, settings: StreamSettings): Route[] {
  const { service } = context;
  const { hidePaths } = settings;
  const { runPath: path } = requests;
  const accepted = async (
    c: Context,
    { repeated, ...run }: RunSummary & { repeated: boolean },
    wait = false,
  ): Promise<Response> => {
    if (repeated) c.header('Idempotent-Replayed', 'true');
    c.header('Location', `/runs/${run.run_id}`);
    return wait ? c.json(hidePaths(await service.wait(run.run_id, c.req.raw.signal))) : c.json(run, 202);
  };
  return [
    route({
      id: 'startRun',
      method: 'post',
      url: '/runs',
      summary: 'Ask a question, or run a target',
      takes: { header: requests.runHeaders, body: requests.runRequest },
      replies: { ...STARTED, 409: ['The key was used for another request.', 'Error'] },
      async handle(c, { header, body: { wait, ...request } }) {
        const run = await service.start(request as ServedRequest, header['idempotency-key']);
        return accepted(c, run, wait);
      },
    }),
    route({
      id: 'listRuns',
      method: 'get',
      url: '/runs',
      summary: 'List runs, newest first',
      takes: { query: requests.listQuery },
      replies: { 200: ['One page.', 'RunList'] },
      handle: async (c, { query: { limit, ...page } }) =>
        c.json(await service.list({ ...page, limit: limit === undefined ? undefined : Number(limit) })),
    }),
    route({
      id: 'getRun',
      method: 'get',
      url: '/runs/{id}',
      summary: "Get a run's status, and its result once it has ended or paused",
      takes: { path },
      replies: { 200: ['The run.', 'Run'] },
      handle: async (c, { path: { id } }) => c.json(hidePaths(await service.get(id))),
    }),
    route({
      id: 'followRun',
      method: 'get',
      url: '/runs/{id}/events',
      summary: "Follow a run's events until it ends or pauses",
      takes: { path, header: requests.eventHeaders },
      replies: {
        200: ['Server-sent events, numbered from 1.', 'text/event-stream'],
        204: ['The run has ended, and no event follows Last-Event-ID.'],
      },
      handle: (c, { path: { id }, header }) =>
        eventStream(c, context, settings, { id, after: Number(header['last-event-id'] ?? 0) }),
    }),
    route({
      id: 'answerRun',
      method: 'post',
      url: '/runs/{id}/answer',
      summary: 'Answer a paused run',
      takes: { path, header: requests.answerHeaders, body: requests.answerRequest },
      replies: {
        ...STARTED,
        409: ['The run is not waiting or not offered, or the key was used for another answer.', 'Error'],
      },
      handle: async (c, { path: { id }, header, body: { wait, ...given } }) =>
        accepted(c, await service.answer(id, given, header['idempotency-key']), wait),
    }),
    route({
      id: 'cancelRun',
      method: 'post',
      url: '/runs/{id}/cancel',
      summary: 'Cancel a run',
      takes: { path },
      replies: { 200: ['The run has stopped.', 'Run'], 409: ['The run had finished.', 'Error'] },
      handle: async (c, { path: { id } }) => c.json(hidePaths(await service.cancel(id))),
    }),
  ];
}
