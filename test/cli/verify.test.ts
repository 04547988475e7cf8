import { appendFileSync, copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { heddle } from '../support/cli.ts';
import { tempFolder } from '../support/files.ts';

const ORDERS = 'day,city,amount\n2025-03-30T01:30:00,Izmir,1234\n2025-03-31T23:30:00,İstanbul,2000\n';
const BY_CITY = ['--param', 'by=city,day', '--param', 'measures={"total":"sum(amount)"}'];

async function ran() {
  const cwd = tempFolder({ 'orders.csv': ORDERS });
  const env = { TZ: 'America/Los_Angeles', LC_ALL: 'en_US.UTF-8' };
  const run = (await heddle(['run', 'aggregate', 'orders.csv', ...BY_CITY, '--json'], { cwd, env })).json();
  return { cwd, run };
}

test('a bundle verifies without its input, in another folder, time zone and locale', async () => {
  const { cwd, run } = await ran();
  rmSync(join(cwd, 'orders.csv'));
  const exported = await heddle(['export', 'last', '--out', 'run.zip'], { cwd });
  expect(exported.stdout).toContain('It holds the data (all of orders.csv)');

  const elsewhere = tempFolder({ 'mine.csv': ORDERS });
  copyFileSync(join(cwd, 'run.zip'), join(elsewhere, 'run.zip'));
  rmSync(join(cwd, '.heddle'), { recursive: true });
  const { status, stdout } = await heddle(
    ['verify', 'run.zip', '--input', 'mine.csv', '--head', run.head.slice(0, 12)],
    { cwd: elsewhere, env: { TZ: 'Pacific/Kiritimati', LC_ALL: 'tr_TR.UTF-8' } },
  );
  expect(stdout).toContain('Verified\n');
  expect(stdout).toContain('1,234');
  expect(stdout).toContain('mine.csv is the file that the run read.');
  expect(stdout).not.toContain('on trust');
  expect(status).toBe(0);
});

test('an auditor is shown what was left out, and can take the data from the bundle', async () => {
  const gappy = `${ORDERS}2025-04-01T00:00:00,Izmir,\r\n`;
  const cwd = tempFolder({ 'orders.csv': gappy });
  await heddle(['run', 'aggregate', 'orders.csv', ...BY_CITY], { cwd });
  await heddle(['export', 'last', '--out', 'run.zip'], { cwd });
  const [verified, taken, misnamed, existing] = await Promise.all([
    heddle(['verify', 'run.zip'], { cwd }),
    heddle(['export', 'run.zip', '--input', 'data', '--out', 'theirs.csv'], { cwd }),
    heddle(['export', 'run.zip', '--out', 'data.csv'], { cwd }),
    heddle(['export', 'run.zip', '--input', 'orders.csv', '--out', 'run.zip'], { cwd }),
  ]);
  expect(verified.stdout).toContain('1 dropped for missing values');
  expect(verified.stdout).toContain('orders.csv is taken on trust');
  expect(taken.status).toBe(0);
  expect(readFileSync(join(cwd, 'theirs.csv'), 'utf8')).toBe(gappy);
  expect(misnamed).toMatchObject({ status: 2, stderr: expect.stringContaining('--input data') });
  expect(existing).toMatchObject({ status: 2, stderr: expect.stringContaining('exists already') });
});

test('a file must be named when the run has several inputs', async () => {
  const cwd = tempFolder({ 'a.csv': 'id,x\n1,2\n', 'b.csv': 'id,y\n1,3\n' });
  await heddle(['run', 'join', '--input', 'left=a.csv', '--input', 'right=b.csv'], { cwd });
  expect(await heddle(['verify', 'last', '--input', 'a.csv'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--input left=a.csv'),
  });
});

test('a failed verification exits with 1, and wrong usage with 2', async () => {
  const { cwd, run } = await ran();
  appendFileSync(join(cwd, 'orders.csv'), '2025-04-01T00:00:00,Izmir,1\n');
  const [changed, unknown] = await Promise.all([
    heddle(['verify', 'last', '--input', 'data=orders.csv'], { cwd }),
    heddle(['verify', 'none'], { cwd }),
  ]);
  expect(changed).toMatchObject({ status: 1, stdout: expect.stringContaining('Not verified: your file') });
  expect(changed.stdout).toContain('heddle diff RUN last');
  expect(unknown).toMatchObject({ status: 2, stderr: expect.stringContaining(run.run_id) });

  const journal = join(cwd, '.heddle/runs', run.run_id, 'journal.jsonl');
  writeFileSync(journal, readFileSync(journal, 'utf8').replace('orders.csv', 'others.csv'));
  const damaged = await heddle(['verify', 'last', '--json'], { cwd });
  expect(damaged.status).toBe(1);
  expect(damaged.json()).toMatchObject({ ok: false, status: 'damaged', problem: { file: journal, line: 1 } });
});
