import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { ServeContext } from '../context.ts';
import type { HidePaths } from './hide-paths.ts';
import { refusal } from '../runs/refusals.ts';
import { runPath as path, verifyRequest, whyQuery } from './requests.ts';
import { route, type Reply, type Route } from './route.ts';

const NOT_YET: Record<number, Reply> = { 409: ['The run has not ended or paused.', 'Error'] };
const OWN_POLICY = /<meta http-equiv="Content-Security-Policy" content="([^"]*)"/;

export function auditRoutes({ service, pool }: ServeContext, hidePaths: HidePaths): Route[] {
  /** The audit would also take a prefix, "last" or a file's name. The service takes only a whole id. */
  const atRest = async (id: string): Promise<string> => {
    const { status } = await service.get(id);
    if (status !== 'queued' && status !== 'running') return id;
    throw refusal('unfinished_run', `The run is still ${status}.`, 'Follow its events until it ends.');
  };
  return [
    route({
      id: 'explainNumber',
      method: 'get',
      url: '/runs/{id}/why',
      summary: 'Say where a number came from',
      takes: { path, query: whyQuery },
      replies: { 200: ['Its lineage.', 'Why'], ...NOT_YET },
      handle: async (c, { path: { id }, query }) =>
        c.json(await pool.audit(await atRest(id), 'why', query.number)),
    }),
    route({
      id: 'verifyRun',
      method: 'post',
      url: '/runs/{id}/verify',
      summary: 'Compute a run again, and compare',
      takes: { path, body: verifyRequest },
      replies: { 200: ['The finding, which `ok` sums up.', 'Verification'], ...NOT_YET },
      handle: async (c, { path: { id }, body }) =>
        c.json(hidePaths(await pool.audit(await atRest(id), 'verify', body))),
    }),
    route({
      id: 'getReport',
      method: 'get',
      url: '/runs/{id}/report',
      summary: "Get a run's report",
      takes: { path },
      replies: { 200: ['One page, with no outside asset.', 'text/html'], ...NOT_YET },
      async handle(c, { path: { id } }) {
        const page = await pool.audit(await atRest(id), 'report');
        const { result } = await service.get(id);
        // Only if an error names a folder, since in a page it cannot be told from the user's data.
        const shown = isDeepStrictEqual(hidePaths(result), result) ? page : hidePaths({ error: page }).error;
        return c.html(shown, 200, { 'Content-Security-Policy': policyOf(page) });
      },
    }),
    route({
      id: 'getBundle',
      method: 'get',
      url: '/runs/{id}/bundle',
      summary: 'Get a bundle, which verifies anywhere',
      takes: { path },
      replies: { 200: ['The run with its data.', 'application/zip'], ...NOT_YET },
      handle: async (c, { path: { id } }) =>
        c.body(await bundleOf({ pool }, await atRest(id)), 200, {
          'Content-Type': 'application/zip',
          'Content-Disposition': `attachment; filename="${id}.heddle.zip"`,
        }),
    }),
  ];
}

/** The page's own policy, which names its script and style by hash, with what only a header can say. */
function policyOf(page: string): string {
  const own = OWN_POLICY.exec(page)?.[1]?.replace(/&(#39|#x27|apos);/g, "'") ?? "default-src 'none'";
  return `${own}; frame-ancestors 'none'`;
}

async function bundleOf({ pool }: Pick<ServeContext, 'pool'>, id: string): Promise<Uint8Array<ArrayBuffer>> {
  const folder = await mkdtemp(join(tmpdir(), 'heddle-bundle-'));
  try {
    const { file } = await pool.audit(id, 'export', join(folder, 'run.zip'));
    return await readFile(file);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
