import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scriptedModel } from '../../src/testing.ts';
import { plan, problems, skill, statuses, step, stepAt, testFabric } from '../support/fabric.ts';
import { tempFolder } from '../support/files.ts';

const correction = (model, call = 1) => model.calls[call].messages.at(-1).content;

describe('what a component returns', () => {
  test.each([
    ['{ result: { x: [NaN] }, n: 1 }', 'not_finite at result.x.0'],
    ['{ result: { x: new Map() }, n: 1 }', 'not_json at result.x'],
    ['{ result: {}, n: 1, extra: 1 }', 'undeclared_output at outputs.extra'],
    ['{ result: {} }', 'missing_artifact at outputs.n'],
    ['{ result: {}, n: "1" }', 'output_type_mismatch at outputs.n'],
    ['{ result: { warnings: "Careful." }, n: 1 }', 'output_type_mismatch at result.warnings'],
    ['3', 'output_type_mismatch at result'],
  ])('%s is refused', async (returned, problem) => {
    const fabric = await testFabric(
      skill('mine', { outputs: { n: { type: 'number' } } }, { code: `export default () => (${returned});` }),
    );
    expect(problems(await fabric.run('mine'))).toEqual([problem]);
  });

  test('rows become a table through `table`, which the refusal of bare rows names', async () => {
    const contract = { outputs: { data: { type: 'dataframe' } } };
    const returning = (data) => ({
      code: `import { table } from 'heddle/table';\nexport default () => ({ result: {}, data: ${data} });`,
    });
    const fabric = await testFabric({
      ...skill('bare', contract, returning('[{ x: 1 }, { x: 2 }]')),
      ...skill('made', contract, returning('table([{ x: 1 }, { x: 2 }])')),
    });
    expect((await fabric.run('bare')).errors[0].details[0].hint).toContain('table(rows)');
    expect((await fabric.run('made')).method).toContain('made, 2 rows out.');
  });

  test('is the same in every run, random numbers included, and its warnings are shown', async () => {
    const code =
      'export default ({ context }) => ({ result: { x: context.random(), warnings: ["Careful."] } });';
    const fabric = await testFabric(skill('mine', {}, { code }));
    const [first, second] = [await fabric.run('mine'), await fabric.run('mine')];
    expect(first.steps).toEqual(second.steps);
    expect(first.warnings).toEqual(['mine: Careful.']);
  });
});

describe('constraints', () => {
  const inputs = { sales: 'sales.csv' };
  const contract = { inputs: { data: { type: 'dataframe', constraints: { min_rows: 4 } } } };
  const files = {
    ...skill('code', contract, { code: 'export default () => ({ result: {} });' }),
    ...skill('piped', { ...contract, kind: 'pipeline', steps: [step('a', 'echo')] }),
    ...skill(
      'prompted',
      { ...contract, runtime: 'prompt' },
      { body: '## Instructions\nDescribe {inputs.data}' },
    ),
    'short.csv': 'x\n1\n',
  };

  test.each(['code', 'piped', 'prompted'])(
    'of %s are checked at plan time, and again at run time',
    async (name) => {
      const fabric = await testFabric(files);
      const model = scriptedModel([]);
      const early = await fabric.run(name, { inputs: { data: 'short.csv' }, model });
      expect([early.steps, problems(early)]).toEqual([[], ['too_few_rows at inputs.data']]);
      const steps = [
        step('few', 'filter', { where: 'amount > 6' }),
        step('use', name, {}, { inputs: { data: 'few.data' } }),
      ];
      const late = await fabric.run(plan(...steps), { inputs, model });
      expect([statuses(late), problems(late)]).toEqual([
        { few: 'ok', use: 'failed' },
        ['too_few_rows at inputs.data'],
      ]);
    },
  );
});

describe('reading the world', () => {
  const code = `import { readFileSync } from 'node:fs';
    export const read = ({ params }) => readFileSync([params.file].flat()[0], 'utf8');
    export default ({ context }) => ({ result: { text: context.read } });`;
  const params = { file: { type: ['string', 'array'], format: 'path', required: true } };
  const files = { ...skill('cat', { reads: true, params }, { code }), 'note.txt': 'inside' };
  const outside = () => join(tempFolder({ 'other.txt': 'outside' }), 'other.txt');

  test('is recorded, and a person may name any path', async () => {
    const fabric = await testFabric(files);
    const result = await fabric.run('cat', { params: { file: outside() } });
    const { hash } = fabric.recordOf(result).effects.get('cat:read').outcome.value;
    expect([result.steps[0].result.text, String(fabric.blobs.get(hash))]).toEqual(['outside', '"outside"']);
  });

  test("a model's plan may name only paths under the roots", async () => {
    const fabric = await testFabric(files);
    symlinkSync(outside(), join(fabric.cwd, 'link.txt'));
    const model = scriptedModel([
      plan(
        step('a', 'cat', { file: outside() }),
        step('b', 'cat', { file: 'link.txt' }),
        step('c', 'cat', { file: [outside()] }),
      ),
      plan(step('a', 'cat', { file: 'note.txt' })),
      'It says {{a.result.text}}.',
    ]);
    expect((await fabric.ask('What does the note say?', { model })).answer.text).toBe('It says inside.');
    expect(correction(model).match(/\[path_not_allowed]/g)).toHaveLength(3);
  });

  test('a path that a reference supplies is checked when the step runs', async () => {
    const steps = [
      step('name', 'echo', { value: outside() }),
      step(
        'a',
        'cat',
        { file: '{{name.result.value}}' },
        { kind: 'step', depends_on: ['name'], model_written: true },
      ),
    ];
    const result = await (await testFabric(files)).runTree(steps.map((node) => ({ ...node, kind: 'step' })));
    expect(problems(result)).toEqual(['path_not_allowed at params.file']);
  });
});

describe('prompt steps', () => {
  const inputs = { note: { text: 'We sold 12 crates. {params.tone}' } };
  const prompt = (outputs) =>
    skill(
      'say',
      {
        runtime: 'prompt',
        params: { tone: { default: 'dry' } },
        inputs: { note: { type: 'text' } },
        outputs,
      },
      { body: '## Instructions\nFor {objective}, be {params.tone}, {{so}}: {inputs.note}' },
    );

  test('fill placeholders in one pass, and refuse a number that the input does not hold', async () => {
    const model = scriptedModel(['They sold 13 crates.', 'They sold 12 crates.']);
    const { steps } = await (
      await testFabric(prompt({}))
    ).run('say', { inputs, model, instruction: 'a memo' });
    expect(model.calls[0].messages.at(-1).content).toBe(
      'For a memo, be dry, {so}: We sold 12 crates. {params.tone}',
    );
    expect(correction(model)).toContain('[ungrounded_number]');
    expect(steps[0]).toMatchObject({ basis: 'quoted', result: { text: 'They sold 12 crates.' } });
  });

  test('are held to their outputs, and code may hold any number', async () => {
    const model = scriptedModel([{ crates: 'many' }, { crates: 12, code: 'x = 99', more: 'y' }]);
    const fabric = await testFabric(prompt({ crates: { type: 'number' }, code: { type: 'text' } }));
    const { outputs, warnings } = await fabric.run('say', { inputs, model });
    expect(correction(model)).toMatch(/\[output_type_mismatch][^]*\[missing]/);
    expect([outputs.crates.value, outputs.code.value]).toEqual([12, 'x = 99']);
    expect(warnings).toEqual([expect.stringContaining('"more" is not a declared output')]);
  });

  test('what a model said stays quoted, through references, ports and pipelines', async () => {
    const port = { n: { type: 'any' } };
    const fabric = await testFabric({
      ...prompt({ crates: { type: 'number' } }),
      ...skill('relay', {
        kind: 'pipeline',
        params: { x: {} },
        steps: [step('inner', 'echo', { value: '$params.x' })],
      }),
      ...skill(
        'pass',
        { inputs: port, outputs: port },
        { code: 'export default ({ inputs: { n } }) => ({ result: { n }, n });' },
      ),
      ...skill('wrap', {
        kind: 'pipeline',
        inputs: { note: { type: 'text' } },
        steps: [step('say', 'say')],
        outputs: { n: 'say.crates' },
      }),
    });
    const steps = [
      step('port', 'pass', {}, { inputs: { n: 'said.n' } }),
      step('onward', 'pass', {}, { inputs: { n: 'port.n' } }),
      step('whole', 'pass', {}, { inputs: { n: 'said.result' } }),
      step('relayed', 'relay', { x: '{{port.result.n}}' }),
      step('referred', 'echo', { value: '{{said.result.step_results}}' }),
    ];
    const model = scriptedModel([{ crates: 12 }]);
    const result = await fabric.run(plan(step('said', 'wrap'), step('apart', 'echo'), ...steps), {
      inputs,
      model,
    });
    expect(steps.map(({ id }) => stepAt(result, id).basis)).toEqual(Array(5).fill('quoted'));
    expect(stepAt(result, 'relayed/inner').basis).toBe('quoted');
    expect(stepAt(result, 'apart').basis).toBe('computed');
  });
});
