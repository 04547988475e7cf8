import { valueAt } from '../../core/values/json.ts';
import type { ServeContext } from '../context.ts';
import type { Metrics } from '../metrics.ts';
import type { Offer } from '../offers.ts';
import { route, type Route } from './route.ts';

/** What a server says of itself. */
export function serverRoutes(context: ServeContext, metrics: Metrics, openApi: () => object): Route[] {
  return [
    route({
      id: 'getHealth',
      method: 'get',
      url: '/health',
      summary: 'Check that the server answers',
      isPublic: true,
      replies: { 200: ['It does.', 'Health'] },
      handle: (c) => c.json({ status: 'ok' }),
    }),
    route({
      id: 'getMetrics',
      method: 'get',
      url: '/metrics',
      summary: 'Get metrics',
      replies: { 200: ["Prometheus's text format.", 'text/plain'] },
      handle: async (c) => c.body(await metrics.text(context), 200, { 'Content-Type': metrics.contentType }),
    }),
    route({
      id: 'getOpenApi',
      method: 'get',
      url: '/openapi.json',
      summary: 'Get this document',
      replies: { 200: ['OpenAPI 3.1.', 'Document'] },
      handle: (c) => c.json(openApi()),
    }),
    route({
      id: 'getCatalog',
      method: 'get',
      url: '/catalog',
      summary: 'List what a request may name as its target',
      replies: { 200: ['Skills, agents and offers, and the budget of a run.', 'Catalog'] },
      handle: (c) => c.json(catalogOf(context)),
    }),
  ];
}

/** Contracts only: prompts and an agent's settings stay on the server. */
function catalogOf({ workspace, offers }: ServeContext): object {
  const { root, skills, agents, budget } = workspace.specs.spec;
  return {
    root,
    skills: Object.values(skills)
      .map(({ name, version, domain, description, params, inputs, outputs }) => {
        return { name, version, domain, description, params, inputs, outputs };
      })
      .sort((a, b) => (a.name < b.name ? -1 : 1)),
    agents: Object.values(agents).map(({ name, kind, description }) => ({ name, kind, description })),
    offers: [...offers.values()].map(describeOffer),
    budget,
  };
}

function describeOffer({ name, kind, program, chosen }: Offer): object {
  const description = program?.description ?? (chosen && valueAt(chosen.document.value, ['description']));
  return {
    name,
    kind,
    description: typeof description === 'string' ? description : '',
    payload_schema: program?.payloadSchema,
  };
}
