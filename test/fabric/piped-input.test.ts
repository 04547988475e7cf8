import { execFileSync, spawn } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SALES, testFabric } from '../support/fabric.ts';

test.skipIf(process.platform === 'win32')('a pipe is read to its end, or to the limit', async () => {
  const fabric = await testFabric({ 'fabric.md': '---\nroot: analyst\nlimits: {input_bytes: 1000}\n---\n' });
  const pipe = join(fabric.cwd, 'piped.csv');
  execFileSync('mkfifo', [pipe]);
  const runOn = (command) => {
    spawn('sh', ['-c', `${command} > piped.csv`], { cwd: fabric.cwd, stdio: 'ignore' });
    return fabric.run('preview', { inputs: { data: pipe } });
  };
  const { start } = fabric.recordOf(await runOn('cat sales.csv'));
  expect(start.request.inputs[0].bytes).toBe(SALES.length);
  await expect(runOn('yes')).rejects.toMatchObject({ details: [{ type: 'limit_exceeded' }] });
});
