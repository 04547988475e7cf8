import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { heddle } from '../support/cli.ts';
import { followPage, readersFolder } from '../support/follow-page.ts';
import { cliServer } from '../support/server.ts';

test("the manual's curl examples run", async () => {
  const cwd = readersFolder();
  const printed = await followPage('docs/serving.md', cwd, { by: 'serve-command' });
  // R: mean(penguins$body_mass_g, na.rm = TRUE), and the same for Gentoo.
  expect([...printed.values()].join('')).toMatch(
    /^4201\.754[^]*event: run_finished[^]*5,076[^]*\nverified\n$/,
  );
  expect(readFileSync(join(cwd, 'report.html'), 'utf8')).toContain('5,076');
});

test('a port that is taken is refused, and SIGINT ends the server', async () => {
  const server = await cliServer();
  const taken = await heddle(['serve', '--port', new URL(server.url).port]);
  expect([taken.status, taken.stderr]).toEqual([2, expect.stringContaining('is in use')]);
  server.child.kill('SIGINT');
  expect((await server.finished).status).toBe(0);
}, 60_000);

test('SIGTERM ends streams, the token is never printed, and the next server finishes the run', async () => {
  const env = { HEDDLE_TOKEN: 'a-token-for-tests' };
  const first = await cliServer([], { env });
  expect((await fetch(`${first.url}/runs`)).status).toBe(401);
  const { run_id: id } = (await first.post('/runs', { target: 'echo', params: { value: 7, ms: 500 } })).body;
  const stream = await first.send(`/runs/${id}/events`);
  first.child.kill('SIGTERM');
  expect(await stream.text()).not.toContain('run_finished');
  const { status, stdout, stderr } = await first.finished;
  expect(status).toBe(0);
  expect(stdout + stderr).not.toContain(env.HEDDLE_TOKEN);

  const second = await cliServer([], { cwd: first.cwd });
  await (await second.send(`/runs/${id}/events`)).text();
  expect((await second.get(`/runs/${id}`)).body.result.steps).toMatchObject([{ result: { value: 7 } }]);
  second.child.kill('SIGTERM');
  await second.finished;
}, 60_000);

test('an address other than loopback is refused without a token', async () => {
  const refused = await heddle(['serve', '--host', '0.0.0.0', '--json'], {
    env: { HEDDLE_TOKEN: undefined },
  });
  expect([refused.status, refused.stdout]).toEqual([2, expect.stringContaining('token_required')]);
});
