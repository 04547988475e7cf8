import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { heddle } from '../support/cli.ts';
import { tempFolder } from '../support/files.ts';

/** Each call of `logged(name)` adds a line to the log. With CRASH=name the process dies just after it. */
const TOOLS = `
import { appendFileSync } from 'node:fs';
import { ask, branch, loop, parallel, sequence, tool, workflow, z } from 'heddle/builder';

const logged = (name, fails = false) =>
  tool({
    name,
    run(input, { idempotencyKey }) {
      appendFileSync(process.env.LOG, name + ' ' + idempotencyKey + '\\n');
      if (process.env.CRASH === name) process.kill(process.pid, 'SIGKILL');
      if (fails) throw new Error(name + ' is down.');
      return input;
    },
  });
`;

const AUCTION = `${TOOLS}
const round = sequence((steps) =>
  steps
    .step('notice', logged('notice'))
    .step('raise', ask(({ notice }) => 'Raise ' + notice + ' by?', { answer: z.int().min(1) }))
    .step('bid', ({ notice, raise }) => notice + raise),
);

export const auction = workflow({ name: 'auction', payload: z.object({ lot: z.string(), start: z.number() }) })
  .step('sale', branch({
    open: {
      when: ({ payload }) => payload.lot === '2024',
      then: parallel({ bids: loop(({ payload }) => payload.start, round, { max: 2 }), listing: logged('list') }),
    },
  }))
  .step('price', ({ sale }) => ({ price: sale.bids }))
  .build();
`;

const TRIP = `${TOOLS}
// A function is called between the two compensations, so the process can die with none in flight.
const unbookFlight = sequence((steps) =>
  steps
    .step('gap', () => process.env.CRASH === 'gap' && process.kill(process.pid, 'SIGKILL'))
    .step('call', logged('undo1', Boolean(process.env.UNDO_FAILS))),
);

export default workflow({ name: 'trip', onError: 'rollback' })
  .step('flight', logged('do1'), { compensate: unbookFlight })
  .step('hotel', logged('do2'), { compensate: logged('undo2') })
  .step('car', logged('do3', true), { compensate: logged('undo3') })
  .step('mail', logged('do4'))
  .build();
`;

function folderWith(source, log = undefined) {
  const cwd = tempFolder({ 'flows.ts': source });
  const LOG = log ?? join(cwd, 'log');
  const lines = () => readFileSync(LOG, 'utf8').trimEnd().split('\n');
  return {
    cwd,
    LOG,
    lines,
    calls: () => lines().map((line) => line.split(' ')[0]),
    run: (words, env = {}) => heddle(words.split(' '), { cwd, env: { LOG, HEDDLE_HOME: undefined, ...env } }),
  };
}

const printedCommand = ({ stdout }) => /^ {2}heddle (resume .*)$/m.exec(stdout)[1].replaceAll("'", '');

test('a loop in a parallel in a conditional pauses, resumes here and from a bundle, and verifies', async () => {
  const here = folderWith(AUCTION);
  const there = folderWith(AUCTION, here.LOG);
  const first = await here.run('run flows.ts#auction --param lot=2024 --param start=100');
  expect(first).toMatchObject({ status: 3, stdout: expect.stringContaining('Question: Raise 100 by?') });
  const second = await here.run(printedCommand(first).replace('VALUE', '5'));
  expect(second).toMatchObject({ status: 3, stdout: expect.stringContaining('Raise 105 by?') });

  await here.run(`export last --out ${join(there.cwd, 'run.zip')}`);
  const done = await there.run('resume run.zip --workflow flows.ts --answer 20 --json');
  expect(done.json()).toMatchObject({ status: 'ok', output: { price: 125 } });
  const verified = await there.run('verify last');
  expect(verified).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('3 tool calls and 2 answers'),
  });
  expect(here.calls().sort()).toEqual(['list', 'notice', 'notice']);
});

test('a failure at step 3 of 4 undoes 2 and then 1, across a crash between them and one during the last', async () => {
  const { run, calls, lines } = folderWith(TRIP);
  expect((await run('run flows.ts', { CRASH: 'gap' })).signal).toBe('SIGKILL');
  expect(calls()).toEqual(['do1', 'do2', 'do3', 'undo2']);
  expect((await run('resume last', { CRASH: 'undo1' })).signal).toBe('SIGKILL');

  const ended = await run('resume last', { UNDO_FAILS: 'yes' });
  expect(calls()).toEqual(['do1', 'do2', 'do3', 'undo2', 'undo1', 'undo1']);
  expect(lines()[5]).toBe(lines()[4]);
  expect(new Set(lines().map((line) => line.split(' ')[1])).size).toBe(5);
  expect(ended.status).toBe(1);
  expect(ended.stderr).toContain('do3 is down.');
  expect(ended.stderr).toContain('flight was not undone');
});

test("a tool's stray rejection names its line and the run, which can be resumed", async () => {
  const { run } = folderWith(`import { tool, workflow } from 'heddle/builder';
const send = async () => { throw new Error('No mail.'); };
const mail = tool({ name: 'mail', run: () => process.env.STRAY ? (send(), new Promise(() => {})) : 1 });
export default workflow({ name: 'stray' }).step('mail', mail).build();`);
  const crashed = await run('run flows.ts --json', { STRAY: '1' });
  const { run_id: id, errors } = crashed.json();
  expect(errors[0].details).toMatchObject([
    { type: 'uncaught_error', file: expect.stringMatching(/flows\.ts$/), line: 2 },
  ]);
  expect(crashed).toMatchObject({ status: 1, stderr: expect.stringContaining(`heddle resume ${id}`) });
  expect((await run(`resume ${id} --json`)).json()).toMatchObject({ status: 'ok', output: 1 });
});
