import { expect, test } from 'vitest';
import { evaluateCondition } from '../../../src/core/expressions/condition.ts';
import { aggregate } from '../../../src/formats/org-chart/aggregate.ts';
import { readCheck } from '../../../src/formats/org-chart/condition.ts';
import { orgChart } from '../../../src/formats/org-chart/format.ts';
import { admitInput } from '../../../src/formats/org-chart/inputs.ts';
import { resolve } from '../../../src/formats/org-chart/references.ts';

const reply = (text, rest = {}) => ({ role: 'r', instance: 'r-1', agent: 'model', task: '', text, ...rest });
const state = {
  payload: { mode: 'a && !b', zero: 0, empty: '', list: [], 'dry-run': true },
  step_0: [reply('```json\n{"issues": ["x"]}\n```', { confidence: 0.5, approved: false })],
};

// Each expected value is JavaScript's.
test.each([
  ['!step_0_result.0.approved', true],
  ['${step_0_result.0.approved}', false],
  ['$step_0_result.0', true],
  ['step_0_result[0].confidence < 0.7 && input.list', true],
  ['${step_0_result.0.confidence} >= .5', true],
  ['${step_0_result.0.confidence * 2 > 1}', false],
  ['input.zero || input.empty || input.list.length', false],
  ['input.mode === "a && !b"', true],
  ["'${input.mode}' !== 'a'", true],
  ['${input.dry-run} == true', true],
  ['step_0_result.0.issues.length > 0', true],
  ['input.nope < 1', false],
  ['!(input.nope < 1)', true],
  ['input.nope != "a"', true],
  ['input.nope === undefined && input.zero != null', true],
  ['!!input.constructor0 || step_7_result.approved', false],
  ['!input.zero === true', true],
  ['input.zero + 1', true],
  ['false', false],
])('the check %s is %s', (source, expected) => {
  const { when, operands } = readCheck(source);
  const lookup = ([name]) => orgChart.functions['org-chart.operand'](state, operands.get(name));
  expect(evaluateCondition(when, lookup)).toBe(expected);
});

test.each(['process.exit()', 'input.mode.includes("a")', 'input.zero = 1', 'input.a &&', 'approved'])(
  'the check %s is refused',
  (source) => expect(() => readCheck(source)).toThrow(/check/),
);

test('a whole reference keeps its type, and one in a text is JSON', () => {
  const template = { a: '$input.zero', b: ['${input.list}', 'x${input.list}${input.nope}'], c: '$5' };
  expect(resolve(template, state)).toEqual({ a: 0, b: [[], 'x[]'], c: '$5' });
});

test.each([
  ['consensus', [1, 2, 2, 1], 1],
  ['consensus', [reply('a'), reply('b\nCONFIDENCE: 1'), reply('b')], reply('b\nCONFIDENCE: 1')],
  ['majority', [1, 1, 2, 3], null],
  ['majority', [2, { a: 1, b: 2 }, { b: 2, a: 1 }], { a: 1, b: 2 }],
  ['merge', [{ a: 1, b: 1 }, { b: 2 }], { a: 1, b: 2 }],
  ['merge', [{ a: 1 }, 2], [{ a: 1 }, 2]],
  ['merge', [reply('{"a":1,"b":1}'), reply('{"b":2}')], expect.objectContaining({ result: { a: 1, b: 2 } })],
  ['best', [{}, { confidence: 0.5, n: 1 }, { confidence: 0.5 }], { confidence: 0.5, n: 1 }],
  ['all', [1, 2], [1, 2]],
  ['best', 'no list', 'no list'],
])('%s of %j', (method, items, expected) => expect(aggregate(method, items)).toEqual(expected));

function findings(roles, steps) {
  const found = orgChart.check({ structure: { roles }, workflow: { steps } }, { spec: { agents: {} } });
  return [found.problems, found.warnings].map((list) =>
    list.map(({ type, loc }) => `${type} ${loc.slice(2).join('.')}`),
  );
}

test('all problems are located, and a cycle is told once', () => {
  const roles = { a: { reportsTo: 'b' }, b: { reportsTo: 'a' }, c: { reportsTo: 'constructor' } };
  const steps = [{ type: 'condition', check: 'input.a >', then: { type: 'review', reviewer: 'z' } }];
  expect(findings(roles, steps)[0]).toEqual([
    'unknown_role c.reportsTo',
    'unknown_role 0.then.reviewer',
    'cycle a.reportsTo',
    'expression_syntax 0.check',
  ]);
});

test('keys that are not acted on share one warning, and a misspelt one has its own', () => {
  const role = { agentType: 'claude', agentConfig: {}, description: null };
  expect(findings({ a: role, b: { ...role, reportTo: 'a' } }, [{ type: 'select', role: 'a' }])).toEqual([
    [],
    ['unknown_key b.reportTo', 'unused_key a.agentType'],
  ]);
});

test('a step with no task, and an oracle with a wrong value, are problems', () => {
  const roles = { a: { verify: [{ type: 'command', run: 'true', timeoutMs: 'soon' }] } };
  expect(findings(roles, [{ type: 'assign', role: 'a' }])[0]).toEqual([
    'float_type a.verify.0.timeoutMs',
    'missing 0.task',
  ]);
});

test('an input of the wrong type is refused', () => {
  expect(() => admitInput({ n: { type: 'number' } }, { n: 'many' })).toThrow('must be of type number');
});
