import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lintFabric } from '../../src/fabric/lint.ts';
import { openWorkspace } from '../../src/fabric/workspace.ts';
import { heddle } from '../support/cli.ts';
import { skill, step, testFabric } from '../support/fabric.ts';
import { tempFolder } from '../support/files.ts';

const agent = (fields) => `---\n${JSON.stringify({ description: 'An agent under test.', ...fields })}\n---\n`;
const inputs = { box: { type: 'box' } };
const COMPUTE = 'skills/volume/compute.ts';

const PACK = {
  'pack.ts': `import type { Pack } from 'heddle';
export default {
  types: { box: { is: Array.isArray } },
  readers: { box: { extensions: ['.box'], read: ({ bytes }) => ({ type: 'box', value: new TextDecoder().decode(bytes).split('x').map(Number) }) } },
  rules: { box_rules: () => ({ objective: 'Volume', steps: [{ id: 'm', component: 'measure' }] }) },
  schemas: { Label: { type: 'object', properties: { label: { type: 'string' } }, required: ['label'] } },
  functions: { label: ({ instruction }) => ({ label: instruction }) },
} satisfies Pack;`,
  ...skill('volume', { inputs }, { body: '## Answer\nIt holds {{result.volume}}.' }),
  [COMPUTE]: `export default ({ inputs }: any) => ({ result: { volume: inputs.box.reduce((a: number, b: number) => a * b) } });`,
  ...skill('measure', { kind: 'pipeline', inputs, steps: [step('v', 'volume')] }),
  'agents/packer/AGENT.md': agent({ kind: 'planner', backend: 'box_rules', domains: ['boxes'] }),
  'agents/labeller/AGENT.md': agent({ kind: 'function', function: 'label', output_schema: 'Label' }),
};

const packAt = (dir, changes = {}) =>
  Object.fromEntries(Object.entries({ ...PACK, ...changes }).map(([file, text]) => [`${dir}/${file}`, text]));

test.each([
  ['domains/boxes', '{}'],
  ['node_modules/@acme/heddle-boxes', 'packs: ["@acme/heddle-boxes"]'],
])('all that a pack in %s brings works with no build step', async (dir, header) => {
  const cwd = tempFolder({ 'fabric.md': `---\n${header}\n---\n`, 'a.box': '2x3x4', ...packAt(dir) });
  const planned = await heddle(['run', 'packer', 'How big?', 'a.box'], { cwd });
  expect(planned.stdout, planned.stderr).toContain('It holds 24.');
  expect((await heddle(['verify', 'last'], { cwd })).status).toBe(0);
  const labelled = await heddle(['run', 'labeller', 'Fragile'], { cwd });
  expect(labelled).toMatchObject({ status: 0, stdout: expect.stringContaining('Fragile') });
});

describe('a broken pack', () => {
  test.each([
    ['pack.ts', '\nexport default {;', 2],
    ['pack.ts', '\nthrow new Error("No.");', 2],
    ['pack.ts', 'export const pack = {};', 1],
    [COMPUTE, '\nexport default (;', 2],
    [COMPUTE, '\nthrow new Error("No.");', 2],
    [COMPUTE, 'export const volume = 1;', 1],
    ['skills/volume/SKILL.md', '---\nname: volume\nversion: one\ndescription: A.\n---\n', 3],
  ])('names %s for %j, and stops no other work', async (file, text, line) => {
    const fabric = await testFabric({
      'fabric.md': '---\n{}\n---\n',
      'a.box': '2x3x4',
      ...packAt('domains/boxes', { [file]: text }),
    });
    const details = await fabric.run('volume', { inputs: { box: 'a.box' } }).then(
      ({ errors }) => errors.flatMap((error) => error.details),
      (error) => error.details,
    );
    expect(details[0]).toMatchObject({ file: join(fabric.cwd, 'domains/boxes', file), line });
    expect((await fabric.ask('Mean amount by group', { inputs: { sales: 'sales.csv' } })).status).toBe('ok');
  });

  test('is one problem in lint, not one for each name that it defines', async () => {
    const dir = tempFolder(packAt('domains/boxes', { 'pack.ts': 'export default {;' }));
    const { problems } = await lintFabric(await openWorkspace({ dir, cwd: dir, env: {} }));
    expect(problems.map(({ file }) => file)).toEqual([join(dir, 'domains/boxes/pack.ts')]);
  });
});

test.each([
  ['{ result: { x: NaN } }', 'not_finite'],
  ['{ result: {}, extra: 1 }', 'undeclared_output'],
])('returning %s names the compute file', async (returned, type) => {
  const fabric = await testFabric(skill('mine', {}, { code: `export default () => (${returned});` }));
  const { errors } = await fabric.run('mine');
  expect(errors[0].details).toMatchObject([{ type, file: join(fabric.cwd, 'skills/mine/compute.mjs') }]);
});
