import { existsSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { checkPolicy } from '../../../../src/formats/org-chart/policy/check.ts';
import { commandOracle } from '../../../../src/formats/org-chart/policy/command-oracle.ts';
import { scoreHistory } from '../../../../src/formats/org-chart/policy/history-oracle.ts';
import { runCommand } from '../../../../src/formats/org-chart/policy/run-command.ts';
import { tempFolder } from '../../../support/files.ts';
import { chartOf } from './support.ts';

describe.skipIf(process.platform === 'win32')('a command', () => {
  const { signal } = new AbortController();
  const judge = (oracle, values = {}, dir = tempFolder({})) => commandOracle(oracle, dir)(values, { signal });
  const scorePattern = 'pass (\\d+)[\\s\\S]*?fail (\\d+)';

  test.each([
    [{ run: 'exit 0' }, 1],
    [{ run: 'exit 3' }, 0],
    [{ run: 'exit 0', passConfidence: 0.9 }, 0.9],
    [{ run: 'exit 1', failConfidence: 0.5 }, 0.5],
    [{ run: 'echo pass 3; echo fail 1; exit 1', scorePattern }, 0.75],
    [{ run: 'echo pass 0 fail 0; exit 1', scorePattern }, 0],
    [{ run: 'echo other', scorePattern }, 1],
    [{ run: 'echo pass 3 fail 0; sleep 20', scorePattern, timeoutMs: 30 }, 0],
    [{ run: 'exit 0', cwd: 'absent' }, null],
  ])('%j scores %s', async (oracle, score) => {
    expect(await judge(oracle)).toMatchObject({ source: 'command', score });
  });

  test('takes its folder from the input, as text', async () => {
    const root = realpathSync(tempFolder({ 'a; $(b)/file': '' }));
    const { detail } = await judge({ run: 'pwd', cwd: '${input.root}' }, { 'input.root': `${root}/a; $(b)` });
    expect(detail).toContain(`${root}/a; $(b)`);
  });

  test('does not run in a folder that is unset, or that a step led outside', async () => {
    const [dir, outside] = [tempFolder({ 'in/file': '' }), tempFolder({})];
    symlinkSync(outside, join(dir, 'link'));
    const scoreIn = async (value) =>
      (await judge({ run: 'exit 0', cwd: '${step_0_result.text}/.' }, { 'step_0_result.text': value }, dir))
        .score;
    const scores = await Promise.all(['in', null, 'in/..', outside, 'link'].map(scoreIn));
    expect(scores).toEqual([1, null, null, null, null]);
  });

  test('keeps the end of its output, and leaves no process behind', async () => {
    const cwd = tempFolder({});
    const command = 'yes | head -c 300000; echo end; (sleep 0.2; touch late) &';
    const { output } = await runCommand(command, { cwd, timeoutMs: 20_000, signal });
    expect([output.length, output.slice(-4)]).toEqual([65_536, 'end\n']);
    await sleep(350);
    expect(existsSync(join(cwd, 'late'))).toBe(false);
  });
});

test('history weighs assignments by their age', () => {
  const past = [true, false, true].map((success, age) => ({ at: -age * 30 * 86_400_000, success }));
  // (1 + 1/4) / (1 + 1/2 + 1/4)
  expect(scoreHistory(past, {}).score).toBeCloseTo(5 / 7);
  expect(scoreHistory(past, { maxRuns: 2, minRuns: 2 }).score).toBeCloseTo(2 / 3);
  expect(scoreHistory(past.slice(1), {}).score).toBeNull();
});

test.each([
  [{ verify: { type: 'command', run: 'x' } }, {}, 'warnings', 'command_skipped at verify.run'],
  [{ verify: [{ type: 'command' }] }, {}, 'problems', 'missing at verify.0.run'],
  [
    { verify: { type: 'command', run: 'x ${input.a}' } },
    { allowCommands: true },
    'warnings',
    'ignored_reference at verify.run',
  ],
  [
    { verify: { type: 'command', run: 'x', scorePattern: '(?=a)' } },
    { allowCommands: true },
    'problems',
    'invalid_pattern at verify.scorePattern',
  ],
  [
    { verify: { oracles: [{ type: 'agent', role: 'led' }] } },
    {},
    'problems',
    'unknown_role at verify.oracles.0.role',
  ],
  [{ verify: { type: 'agent' }, reportsTo: undefined }, {}, 'warnings', 'no_reviewer at verify'],
  [{ verify: { type: 'human' } }, {}, 'warnings', 'unknown_oracle at verify.type'],
  [{ verify: { type: 'history', pool: true } }, {}, 'warnings', 'ignored_key at verify.pool'],
  [{ verify: { oracles: [], combine: 'product' } }, {}, 'warnings', 'ignored_key at verify.combine'],
  [{ confidence: { retryBelow: 0.3, escalateBelow: 0.5 } }, {}, 'warnings', 'threshold_order at confidence'],
])('checks %j', (role, options, kind, finding) => {
  const found = Object.entries(checkPolicy(chartOf(role), options)).flatMap(([list, details]) =>
    details.map(({ type, loc }) => [list, `${type} at ${loc.slice(3).join('.')}`]),
  );
  expect(found).toEqual([[kind, finding]]);
});
