import { describe, expect, onTestFinished, test } from 'vitest';
import { scriptedReply, scriptedServer } from '../../src/testing.ts';
import { builtCli, heddle, runProgram, startHeddle } from '../support/cli.ts';
import { penguinsCsv, tempFolder } from '../support/files.ts';

// The mean of x is (1 + 2 + 6) / 3 = 3.
const NUMBERS = 'x\n1\n2\n6\n';
const PLAN = {
  objective: 'Mean of x',
  steps: [{ id: 'all', component: 'aggregate', params: { measures: { mean: 'mean(x)' } } }],
};

async function withModel(script) {
  const server = await scriptedServer(script);
  onTestFinished(() => server.close());
  return {
    cwd: tempFolder({ 'numbers.csv': NUMBERS }),
    env: { HEDDLE_BASE_URL: server.url, HEDDLE_MODEL: 'scripted' },
  };
}

function fabricWith(compute) {
  return tempFolder({
    'fabric.md': '---\nroot: analyst\n---\n',
    'skills/mine/SKILL.md': '---\nname: mine\nversion: 1.0.0\ndescription: A skill under test.\n---\n',
    'skills/mine/compute.mjs': compute,
  });
}

describe('ask', () => {
  test('prints the answer, then the method, then the run', async () => {
    const { status, stdout, stderr } = await heddle([
      'ask',
      'Does body mass differ by species?',
      penguinsCsv,
    ]);
    expect([status, stderr]).toEqual([0, '']);
    // R: anova(lm(body_mass_g ~ species, penguins))
    expect(stdout.split('\n')[0]).toContain('F(2, 339) = 343.6');
    expect(stdout).toMatch(/\nHow it was computed\n[^]*\nRun \S+ · hash [0-9a-f]{12}\n$/);
  });

  test("reports a refused reply on standard error, and the model's use on the last line", async () => {
    const place = await withModel([PLAN, 'It is 41.', 'It is **{{all.result.values.mean}}**.']);
    const { status, stdout, stderr } = await heddle(['ask', 'Mean of x?', 'numbers.csv'], place);
    expect(status).toBe(0);
    expect(stdout).toMatch(/^It is 3\.\n[^]* · 3 model calls · [\d,]+ tokens · cost unknown\n$/);
    expect(stderr).toMatch(/^Refused the model's answer:\n- .*\[ungrounded_number\]\n$/);
  });

  test('Ctrl-C cancels the call in flight, and prints the result', async () => {
    const place = await withModel(() => {
      started.child.kill('SIGINT');
      return scriptedReply({ content: PLAN, unfinished: 'stall' });
    });
    const started = startHeddle(['ask', 'Mean of x?', 'numbers.csv', '--json'], place);
    const { status, json } = await started.finished;
    expect([status, json().status]).toEqual([130, 'cancelled']);
  });

  test('a conversation keeps what was piped in', async () => {
    const cwd = tempFolder();
    await heddle(['ask', 'Sum of x', '-', '--conversation', 'c'], { cwd, input: NUMBERS });
    const { json } = await heddle(['ask', 'Mean of x', '--conversation', 'c', '--json'], { cwd });
    expect(json().inputs.map(({ name }) => name)).toEqual(['stdin']);
    expect(json().answer.claims[0].value).toBe(3);
  });
});

describe('run', () => {
  test('takes files in order, with read options and params', async () => {
    const cwd = tempFolder({ '2025.csv': NUMBERS, '2024.csv': 'y\n9\n' });
    const args = ['run', 'preview', '2025.csv', '2024.csv', '--read', 'data.text=x', '--param', 'rows=1'];
    const { json } = await heddle(['--json', ...args], { cwd });
    expect(json().steps[0].result.rows).toEqual([{ x: '1' }]);
  });

  test('a failed run exits 1, with its errors on standard error', async () => {
    const { status, stdout, stderr } = await heddle(['run', 'anova', penguinsCsv]);
    expect(status).toBe(1);
    expect(stderr).toContain('"response" is required');
    expect(stdout).toMatch(/ · failed\n$/);
  });

  const LARGE = `export default () => {
    console.log('noise');
    setInterval(() => {}, 1000);
    return { result: { text: 'a'.repeat(200000) } };
  };`;

  test("large JSON arrives whole, despite a component's logging and timer", async () => {
    const { json, stderr } = await heddle(['run', 'mine', '--json'], { cwd: fabricWith(LARGE) });
    expect(json().steps[0].result.text).toHaveLength(200000);
    expect(stderr).toBe('noise\n');
  });

  test('a closed pipe is quiet', async () => {
    const script = 'set -o pipefail; "$0" "$1" run mine --json | head -c 1';
    const piped = await runProgram('bash', ['-c', script, process.execPath, builtCli], {
      cwd: fabricWith(LARGE),
    });
    expect(piped).toMatchObject({ status: 0, stdout: '{', stderr: 'noise\n' });
  });

  test('an unexpected error shows its stack only with HEDDLE_DEBUG=1', async () => {
    const cwd = fabricWith(
      `export default () => new Promise(() => setTimeout(() => { throw new Error('stray'); }));`,
    );
    const quiet = await heddle(['run', 'mine', '--json'], { cwd });
    expect([quiet.status, quiet.json().status]).toEqual([1, 'failed']);
    expect(quiet.stderr).toMatch(/^Error: .*skills\/mine\/compute\.\w+:1.*stray/);
    expect(quiet.stderr).not.toMatch(/\n +at /);
    expect((await heddle(['run', 'mine'], { cwd, env: { HEDDLE_DEBUG: '1' } })).stderr).toMatch(/\n +at /);
  });
});

test.each([
  [['ask', 'numbers.csv'], 'There is no question.'],
  [['ask', 'mean', 'of', 'x', 'numbers.csv'], 'heddle ask "mean of x" numbers.csv'],
  [['ask', 'Mean of x', 'numbrs.csv'], 'Did you mean "numbers.csv"?'],
  [['ask', 'Mean of x', '--budgt', 'a=1'], 'Did you mean --budget?'],
  [['run', 'numbers.csv'], 'heddle run summary numbers.csv'],
])('%j is a usage error, in the shape of a result', async (args, said) => {
  const { status, stderr, json } = await heddle([...args, '--json'], {
    cwd: tempFolder({ 'numbers.csv': NUMBERS }),
  });
  expect(status).toBe(2);
  expect(json()).toMatchObject({
    run_id: null,
    head: null,
    status: 'failed',
    errors: [{ category: 'usage' }],
  });
  expect(stderr).toMatch(/^Error: .*\n$/);
  expect(stderr).toContain(said);
});
