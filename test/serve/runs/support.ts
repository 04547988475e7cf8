import { onTestFinished } from 'vitest';
import { ask, tool, workflow, z } from '../../../src/builder.ts';
import { openWorkspace } from '../../../src/fabric/workspace.ts';
import { confined } from '../../../src/serve/confine.ts';
import { openOffers } from '../../../src/serve/offers.ts';
import { openRunService } from '../../../src/serve/runs/open-service.ts';
import { SALES, skill } from '../../support/fabric.ts';
import { tempFolder } from '../../support/files.ts';

const PEEK = skill(
  'peek',
  { reads: true, params: { file: { type: 'string', format: 'path', default: 'open/a.txt' } } },
  {
    code: `import { readFileSync } from 'node:fs';
      export const read = ({ params }) => readFileSync(params.file, 'utf8');
      export default ({ context }) => ({ result: { text: context.read } });`,
  },
);

/** A home on which services can be opened in turn. `held` waits in its second tool until `release`. */
export async function testHome({ model = undefined } = {}) {
  const cwd = tempFolder({
    'fabric.md': '---\nroot: analyst\n---\n',
    'open/a.txt': 'open',
    'closed.txt': 'closed',
    'plan.json': '{}',
    ...PEEK,
  });
  const calls = [];
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const noting = (name, wait) =>
    tool({ name, input: z.any(), run: async () => (calls.push(name), await wait, name) });
  const workflows = [
    workflow({ name: 'held' }).step('first', noting('one')).step('second', noting('two', released)).build(),
    workflow({ name: 'asking' })
      .step('first', noting('one'))
      .step('amount', ask('How much?', { answer: z.number() }))
      .step('sure', ask('Sure?', { answer: z.boolean() }))
      .build(),
  ];
  const workspace = await openWorkspace({ cwd, env: {}, model, workflows });
  const offers = await openOffers(workspace, { workflows });
  const open = ({ roots = undefined, ...options } = {}) => {
    const service = openRunService(roots ? confined(workspace, roots) : workspace, { offers, ...options });
    onTestFinished(() => service.close());
    return service;
  };
  return { cwd, home: workspace.home, workspace, calls, release, open };
}

export const uploadSales = (service) => service.upload('sales.csv', [Buffer.from(SALES)]);

export const runOf = async (service, request) => service.wait((await service.start(request)).run_id);

export async function eventsOf(service, id, afterSeq = 0) {
  const all = [];
  for await (const one of service.events(id, afterSeq)) all.push(one);
  return all;
}

/** The type of each problem with which a call is refused. */
export const refusalOf = (promise) =>
  promise.then(
    () => 'not refused',
    (error) => error.details.map(({ type }) => type).join(),
  );
