import fc from 'fast-check';
import { beforeAll, afterAll, expect, test } from 'vitest';
import { evaluateCondition } from '../../src/core/expressions/condition.ts';
import { valueAt } from '../../src/core/values/json.ts';
import { openWorkspace } from '../../src/fabric/workspace.ts';
import { readCheck } from '../../src/formats/org-chart/condition.ts';
import { orgChart } from '../../src/formats/org-chart/format.ts';
import { readVerdict } from '../../src/formats/org-chart/policy/verdict.ts';
import { resolve } from '../../src/formats/org-chart/references.ts';
import { promptPack } from '../../src/formats/promptpack/format.ts';
import { compileTemplate } from '../../src/formats/promptpack/prompts/template.ts';
import { tempFolder } from '../support/files.ts';
import { attempt, fuzz, patience } from './campaign.ts';
import { CHART, PACK } from './documents.ts';
import { jsonMutation, textMutation, textOf } from './mutations.ts';

let host;
beforeAll(async () => {
  const { specs } = await openWorkspace({ cwd: dir, env: {} });
  const folder = { read: () => undefined, list: () => undefined };
  host = { spec: specs.spec, dir, folder, tools: { find: () => 1 }, validators: {}, evals: {} };
});
const dir = tempFolder({}, afterAll);

test.each([
  ['PromptPack', promptPack, PACK],
  ['org-chart', orgChart, CHART],
])('any %s, of any shape, has problems, or lowers to a tree', patience, (_, format, document) => {
  expect(format.check(document, host).problems).toEqual([]);
  return fuzz(
    30,
    [jsonMutation(['${input.x}', '${step_9_result}', '{{fragments.tone}}'])],
    async (mutate) => {
      const changed = mutate(document);
      if (format.check(changed, host).problems.length > 0) return;
      const { value: program } = await attempt(() => format.lower(changed, host, {}));
      if (program) expect(JSON.parse(JSON.stringify(program.tree))).toEqual(program.tree);
    },
  );
});

test("a template's parts are its whole text, with fragments written in", patience, () => {
  const syntaxes = fc.constantFrom(['{{', '}}'], ['${', '}'], ['[[', ']]'], ['<%', '%>']);
  const text = textOf(['(', ')', '(a)', '(a.b)', '(tone)', 'a', '.', '{', '}', '$', '\\', '\n'], 8);
  return fuzz(40, [syntaxes, text], ([open, close], drawn) => {
    const source = drawn.replaceAll('(', () => open).replaceAll(')', close);
    const pack = { template_engine: { syntax: `${open}name${close}` }, fragments: { tone: 'Be brief' } };
    const { parts, problems } = compileTemplate(pack, { variables: [] }, source, []);
    const written = parts.map((part) => (typeof part === 'string' ? part : open + part.join('.') + close));
    expect([written.join(''), problems]).toEqual([source.replaceAll(`${open}tone${close}`, 'Be brief'), []]);
  });
});

const INPUT = { a: 2, b: 0, c: -1.5 };

function decide(source) {
  const { when, operands } = readCheck(source);
  const values = [...operands].map(([id, { template, truth }]) => {
    const value = resolve(template, { payload: INPUT, input: INPUT });
    return [id, { result: truth ? Boolean(value) : value }];
  });
  return evaluateCondition(when, (keys) => valueAt(Object.fromEntries(values), keys));
}

/** A check with no more brackets than JavaScript needs, and JavaScript's value for it. */
const operand = fc.constantFrom(['input.a', 2], ['${input.b}', 0], ['input.c', -1.5], ['2', 2], ['0', 0]);
const COMPARE = {
  '===': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '>=': (a, b) => a >= b,
};
const within = ({ text, rank }, least) => (rank < least ? `(${text})` : text);
const { check } = fc.letrec((tie) => ({
  check: fc.oneof(
    { maxDepth: 3, depthSize: 'large' },
    operand.map(([text, value]) => ({ text, value, rank: 4 })),
    fc.tuple(operand, fc.constantFrom(...Object.keys(COMPARE)), operand).map(([a, sign, b]) => ({
      text: `${a[0]} ${sign} ${b[0]}`,
      value: COMPARE[sign](a[1], b[1]),
      rank: 3,
    })),
    tie('check').map((a) => ({ text: `!${within(a, 4)}`, value: !a.value, rank: 4 })),
    fc
      .tuple(tie('check'), tie('check'))
      .map(([a, b]) => ({ text: `${within(a, 2)} && ${within(b, 2)}`, value: a.value && b.value, rank: 2 })),
    fc
      .tuple(tie('check'), tie('check'))
      .map(([a, b]) => ({ text: `${a.text}||${b.text}`, value: a.value || b.value, rank: 1 })),
  ),
}));

test(
  "an org-chart's check decides as JavaScript does, and a damaged one decides or is refused",
  patience,
  () =>
    fuzz(
      40,
      [check, textMutation([...'!&|()${}.[]?=', 'slot0', 'nothing', 'step_0_result'])],
      async ({ text, value }, mutate) => {
        expect(decide(text)).toBe(Boolean(value));
        const damaged = await attempt(() => decide(mutate(text)));
        if (!damaged.error) expect(damaged.value).toBeTypeOf('boolean');
      },
    ),
);

test('no damage turns a rejection into an approval, or a score out of range', patience, () =>
  fuzz(50, [textMutation([...'*_:%/-.,9', 'VERDICT', 'CONFIDENCE: ', ' out of ', 'e-'])], (mutate) => {
    const { verdict, score } = readVerdict(
      mutate('I cannot approve.\n**VERDICT:** reject\nCONFIDENCE: 0.25'),
    );
    expect(verdict).not.toBe('approve');
    expect(score === null || (score >= 0 && score <= (verdict ? 0.3 : 1))).toBe(true);
  }),
);
