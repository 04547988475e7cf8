import { Hono } from 'hono';
import type { ServeContext } from '../context.ts';
import { pageOf, type Page } from './document.ts';
import { shownRun } from './shown-run.ts';

/** The document at `/` holds no run's data, so it may be sent without a token. */
export function pageRoutes({ workspace, service, needsToken }: ServeContext): Hono {
  let page: Promise<Page> | undefined;
  return new Hono()
    .get('/', async (c) => {
      const { html, policy } = await (page ??= pageOf({ needsToken, hasModel: !!workspace.model }));
      return c.html(html, 200, { 'Content-Security-Policy': policy, 'Cache-Control': 'no-cache' });
    })
    .get('/page/runs/:id', async (c) =>
      c.json(shownRun(await service.get(c.req.param('id')), workspace.home)),
    );
}
