import { expect, test } from 'vitest';
import { problems, statuses, stepAt } from '../../../support/fabric.ts';
import { calls, claimsOf, component, errorTypes, MEAN, runTask, sharedFabric } from './support.ts';

const tools = ['filter', 'aggregate', 'calc'].map((name) => component(name));
const CITED = 'The mean is {{aggregate_1.result.values.mean}}.';

const fabric = sharedFabric();

test('a filter feeds an aggregate, whose number is cited as computed', async () => {
  const { result, sent, told } = await runTask(fabric, { tools }, [
    calls(['filter', { where: 'group == "b"' }]),
    calls(['aggregate', { ...MEAN, inputs: { data: 'filter_1.data' } }]),
    CITED,
  ]);

  expect(result).toMatchObject({ status: 'ok', output: 'The mean is 20.' });
  expect(claimsOf(result)).toEqual([[20, 'computed', 'm/aggregate_1']]);
  expect(stepAt(result, 'm/aggregate_1').inputs.data.from).toEqual({ path: 'm/filter_1', port: 'data' });
  expect(sent[0].messages[1].content).toContain('"amount": number');
  expect(sent[0].tools[1].parameters).toMatchObject({ type: 'object', required: ['measures'] });
  expect(told[0]).toContain('Output filter_1.data: dataframe, 3 rows');
  expect(told[0]).not.toMatch(/"b", ?10/);
  expect(await fabric.verify(result)).toMatchObject({ ok: true });
});

test('raw rows reach the reader without reaching the model', async () => {
  const { result } = await runTask(fabric, { tools }, [
    calls(['filter', { where: 'group == "b"' }]),
    '{{filter_1.data | table}}',
  ]);

  expect(claimsOf(result).map(([value]) => value)).toEqual([10, 20, 30]);
});

test("a param may refer to an earlier call's result", async () => {
  const { result } = await runTask(fabric, { tools }, [
    calls(['aggregate', { measures: { total: 'sum(amount)', n: 'count()' } }]),
    calls([
      'calc',
      {
        expression: 'total / n',
        values: { total: '{{aggregate_1.result.values.total}}', n: '{{aggregate_1.result.values.n}}' },
      },
    ]),
    'It is {{calc_1.result.value}}.',
  ]);

  // 69 / 6
  expect(claimsOf(result)).toEqual([[11.5, 'computed', 'm/calc_1']]);
  expect(stepAt(result, 'm/calc_1').uses).toEqual(['m/aggregate_1']);
});

test("a call is checked as a model's plan is, and nothing faulty runs", async () => {
  const { result, told } = await runTask(fabric, { tools }, [
    calls(['filter', { where: 'amount > 1' }]),
    calls(
      ['aggregate', { measures: { mean: 'mean(amont)' } }],
      ['calc', { expression: '41 + 17' }],
      ['aggregate', { ...MEAN, inputs: { data: 'filter_1.dta' } }],
      ['aggregate', { ...MEAN, inputs: { data: 'aggregate_1.data' } }],
      ['aggregate', { ...MEAN, inputs: { data: [{ amount: 1 }] } }],
      ['calc', { expression: 'x', values: { x: '{{payload.result}}' } }],
    ),
    'Nothing worked.',
  ]);

  expect(errorTypes(told.slice(1))).toEqual([
    'column_not_found',
    'ungrounded_constant',
    'unknown_output',
    'unknown_reference',
    'dict_type',
    'unknown_reference',
  ]);
  expect(statuses(result)).toEqual({ m: 'ok', 'm/filter_1': 'ok' });
});

test('a path outside the roots is refused', async () => {
  const source = { type: 'csv', path: '../outside.csv' };
  const { result, told } = await runTask(fabric, { tools: [component('source_inspect')] }, [
    calls(['source_inspect', { source }]),
    'No.',
  ]);

  expect(told[0]).toMatch(/^Error: source.path: /);
  expect(statuses(result)).toEqual({ m: 'ok' });
});

test('a typed number is sent back, and the model may then call a tool', async () => {
  const { result, sent } = await runTask(fabric, { tools }, [
    'The mean is 12.',
    calls(['aggregate', MEAN]),
    CITED,
  ]);

  expect(result.output).toBe('The mean is 11.5.');
  expect(sent[2].messages.map(({ role }) => role).join(' ')).toBe(
    'system user assistant user assistant tool',
  );
  expect(sent.map(({ reveal }) => reveal)).not.toContain('all');
});

test('when repair is spent, rules tell what the calls found', async () => {
  const { result } = await runTask(fabric, { tools }, [
    calls(['aggregate', MEAN]),
    'It is 777.',
    'It is 777.',
  ]);

  expect(result.status).toBe('partial');
  expect(claimsOf(result)).toContainEqual([11.5, 'computed', 'm/aggregate_1']);
  expect(JSON.stringify(result)).not.toMatch(/is 777/);
});

test('with no call to fall back on, it fails', async () => {
  const { result } = await runTask(fabric, { tools }, ['It is 777.', 'It is 777.']);

  expect(result).toMatchObject({ status: 'failed', answer: { text: '' } });
  expect(problems(result)).toContain('ungrounded_number at m.answer');
});

test('without grounding, references are filled in and typed numbers are quoted', async () => {
  const { result } = await runTask(fabric, { tools, grounding: false }, [
    calls(['aggregate', MEAN]),
    `${CITED} Perhaps 12 {{next}}.`,
  ]);

  expect(result.output).toBe('The mean is 11.5. Perhaps 12 {{next}}.');
  expect(claimsOf(result)).toEqual([
    [11.5, 'computed', 'm/aggregate_1'],
    [12, 'quoted', 'm'],
  ]);
});
