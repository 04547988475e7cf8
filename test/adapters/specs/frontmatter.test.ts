import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseFrontmatter } from '../../../src/adapters/specs/frontmatter.ts';
import { parseAgent } from '../../../src/adapters/specs/parse-agent.ts';
import { parseFabric } from '../../../src/adapters/specs/parse-fabric.ts';
import { parseSkill } from '../../../src/adapters/specs/parse-skill.ts';
import { FabricError } from '../../../src/core/errors/fabric-error.ts';
import { load, md, typesOf } from './fixtures.ts';

const FILE = 'agents/a/AGENT.md';
const CLEAN = md('kind: llm\ndescription: Café € help', 'First.\n\nSecond.\n');
const utf16 = Buffer.from(`\uFEFF${CLEAN}`, 'utf16le');

describe('a file saved another way loads the same', () => {
  test.each([
    ['a byte-order mark', `\uFEFF${CLEAN}`],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['CR', CLEAN.replaceAll('\n', '\r')],
    ['UTF-16 LE', utf16],
    ['UTF-16 BE', Buffer.from(utf16).swap16()],
    ['Windows-1252', Buffer.from(CLEAN.replace('€', '\x80'), 'latin1')],
    ['leading blank lines', `\n \n${CLEAN}`],
    ['spaces at the ends of lines', CLEAN.replaceAll('\n', '  \n')],
  ])('%s', (_name, content) => {
    const { spec, problems } = load({ [FILE]: content });
    expect(problems).toEqual([]);
    expect(spec.agents.a).toMatchObject({ description: 'Café € help', system: 'First.\n\nSecond.' });
  });
});

describe('a file that cannot be read says where and why', () => {
  const bomb = Array.from({ length: 9 }, (_, i) => `k${i + 1}: &k${i + 1} [${`*k${i}, `.repeat(9)}]`);
  test.each([
    ['no frontmatter', 'Just words.', '1:1 missing_frontmatter'],
    ['no closing fence', '---\nkind: llm\n', '1:1 missing_frontmatter'],
    ['JavaScript', '---js\n{kind: "llm"}\n---\nHelps.', '1:1 missing_frontmatter'],
    ['a doubled fence', md('---\nkind: llm'), '1:1 missing_frontmatter'],
    ['a list', md('- kind'), '2:1 not_a_mapping'],
    ['a repeated key', md('kind: llm\nkind: llm'), '3:1 yaml_error'],
    ['an unknown tag', md('kind: llm\ngoal: !now go'), '3:7 yaml_error'],
    ['a tab', md('kind: llm\noptions:\n\trepair: true'), '4:1 yaml_error'],
    ['a no-break space', md('kind: llm\noptions:\n\u00a0 repair: true'), '4:1 yaml_error'],
    ['infinity', md('kind: llm\ntemperature: .inf'), '3:14 finite_number'],
    ['__proto__', md('kind: llm\noptions: {__proto__: 1}'), '3:11 value_error'],
    ['an alias inside itself', md('options: &a {b: *a}'), '2:17 yaml_error'],
    ['aliases that multiply', md(['k0: &k0 [x]', ...bomb].join('\n')), '8:10 limit_exceeded'],
    ['nesting that would overflow the stack', md(`options: ${'['.repeat(20_000)}`), '2:110 too_deep'],
    ['a second document', md('kind: llm\n...\ngoal: go'), '4:1 yaml_error'],
    ['a fault below blank lines', `\n\n${md('kind: llm\nmodle: x', 'Helps.')}`, '5:1 extra_forbidden'],
  ])('%s', (_name, content, expected) => {
    const { problems, at } = load({ [FILE]: content });
    expect(at(problems)).toEqual([`${FILE}:${expected}`]);
  });

  test('a file over the limit', () => {
    const { problems } = load({
      'fabric.md': md('limits: {spec_bytes: 500}'),
      [FILE]: CLEAN + 'x'.repeat(500),
    });
    expect(problems).toMatchObject([{ type: 'limit_exceeded', hint: expect.stringContaining('spec_bytes') }]);
  });
});

test('an unquoted colon gets the corrected line, which loads whole', () => {
  const { problems } = load({ [FILE]: md('kind: llm\ndescription: Use when: totals are needed') });
  const fix = 'description: "Use when: totals are needed"';
  expect(problems).toMatchObject([{ type: 'yaml_error', line: 3, hint: expect.stringContaining(fix) }]);
  expect(parseFrontmatter(FILE, md(fix)).data).toEqual({ description: 'Use when: totals are needed' });
});

test('a folded description keeps a line that looks like a key', () => {
  const { data } = parseFrontmatter(FILE, md('name: one\ndescription: >-\n  first\n  name: two'));
  expect(data).toEqual({ name: 'one', description: 'first name: two' });
});

test('a description cut short by a comment warns', () => {
  const { warnings } = parseFrontmatter(FILE, md('description: Gives the # of rows\nmodel: big # costly'));
  expect(warnings).toMatchObject([{ type: 'text_cut', line: 2, column: 24 }]);
});

test('a rule in the body is not a fence', () => {
  expect(parseFrontmatter(FILE, md('a: 1', 'Above\n---\nBelow')).body).toBe('Above\n---\nBelow');
  expect(typesOf(load({ 'fabric.md': '---\n---' }).problems)).toEqual([]);
});

test('any text either parses or gives located problems', () => {
  const pieces = fc.constantFrom(...'a: |- |\n|  |[|]|{|}|, |"|&x |*x|#|? |---|!t |<<: |>|1'.split('|'));
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 14 }), (parts) => {
      try {
        expect(parseFrontmatter(FILE, md(parts.join(''))).data).toBeTypeOf('object');
      } catch (error) {
        if (!FabricError.is(error)) throw error;
        expect(error.details[0]).toMatchObject({ file: FILE, line: expect.any(Number) });
      }
    }),
    { numRuns: 300 },
  );
});

test('any value under any key gives a contract or problems, never an exception', () => {
  const keys = fc.constantFrom(
    ...'kind name params inputs outputs steps runtime prompt options llm budget type items enum default required constructor'.split(
      ' ',
    ),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 1, true, '', 'pipeline', 'prompt', 'array', 'planner'),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(keys, tie('value'), { maxKeys: 3 }),
    ),
  }));
  fc.assert(
    fc.property(fc.dictionary(keys, value), (data) => {
      const file = { data, body: '', bodyLine: 1 };
      const skill = parseSkill(file, { folder: 'a', domain: 'core' });
      const agent = parseAgent(file, 'a');
      expect(skill.skill ?? skill.problems[0]).toBeDefined();
      expect(agent.agent ?? agent.problems[0]).toBeDefined();
      expect(parseFabric(data).settings.budget.max_depth).toBe(5);
    }),
    { numRuns: 150 },
  );
});
