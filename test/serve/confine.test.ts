import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { fabricOf } from '../../src/fabric/fabric.ts';
import { narrowed } from '../../src/fabric/handlers/paths.ts';
import { confined } from '../../src/serve/confine.ts';
import { problems } from '../support/fabric.ts';
import { testHome } from './runs/support.ts';

it("holds a link to a run's roots in a process that was never confined", async () => {
  const { cwd, workspace } = await testHome();
  symlinkSync('../closed.txt', join(cwd, 'open/link'));
  const options = { params: { file: 'open/link' }, signal: AbortSignal.abort() };
  const { run_id: id } = await fabricOf(confined(workspace, ['open'])).run('peek', options);
  expect(problems(await fabricOf(workspace).resume(id)).join()).toContain('path_not_allowed');
});

it("never lets a record widen the fabric's roots", async () => {
  const { cwd } = await testHome();
  const around = { cwd, roots: [join(cwd, 'open')] };
  expect(narrowed(around, ['.'])).toEqual([expect.stringMatching(/open$/)]);
  expect(narrowed(around, ['skills'])).toEqual([]);
});
