import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { parseFrontmatter } from '../../src/adapters/specs/frontmatter.ts';
import { parseAgent } from '../../src/adapters/specs/parse-agent.ts';
import { parseFabric } from '../../src/adapters/specs/parse-fabric.ts';
import { parseSkill } from '../../src/adapters/specs/parse-skill.ts';
import { parseYamlBlock } from '../../src/adapters/specs/yaml-block.ts';
import { projectRoot } from '../support/files.ts';
import { attempt, fuzz, patience } from './campaign.ts';
import { jsonMutation, textMutation, textOf } from './mutations.ts';

const PARSERS = {
  'SKILL.md': (source, folder) => parseSkill(source, { folder, domain: 'test' }),
  'AGENT.md': parseAgent,
  'fabric.md': ({ data }) => parseFabric(data),
};
const FILES = [
  'fabric.md',
  'config/agents/lead/AGENT.md',
  'config/agents/analyst/AGENT.md',
  'config/agents/methods_reviewer/AGENT.md',
  'domains/table/skills/join/SKILL.md',
  'domains/statistics/skills/anova/SKILL.md',
];
const textAt = (file) => readFileSync(join(projectRoot, file), 'utf8');

/** Every problem must point into the file. */
async function expectLocated(file, text) {
  const { value: problems, error } = await attempt(() => {
    const source = parseFrontmatter(file, text);
    return PARSERS[basename(file)](source, basename(dirname(file))).problems.map(source.locate);
  });
  const count = text.split('\n').length;
  expect((problems ?? error.details).filter(({ line }) => !(line >= 1 && line <= count))).toEqual([]);
}

const TOKENS = [
  ...'[]{}:,#|>?\t',
  '\n---\n',
  '\n- ',
  '\n  ',
  '&a ',
  '*a',
  '<<: ',
  '!!binary ',
  '.inf',
  '\n...\n',
  '\n## ',
  '{{',
];

test('a damaged spec is read, or refused on a line that it has', patience, () =>
  fuzz(20, [fc.constantFrom(...FILES), textMutation(TOKENS)], (file, mutate) => {
    const text = textAt(file);
    const end = text.indexOf('\n---') + 20;
    return expectLocated(file, mutate(text.slice(0, end)) + text.slice(end));
  }),
);

test('good YAML of any shape is read, or refused on a line that it has', patience, () => {
  const sources = FILES.map((file) => [file, parseFrontmatter(file, textAt(file)).data]);
  const words = [
    'pipeline',
    'prompt',
    'llm',
    'remote',
    'steps',
    'params',
    'default',
    'items',
    'enum',
    'array',
    'context',
    'gate',
  ];
  return fuzz(20, [fc.constantFrom(...sources), jsonMutation(words)], ([file, data], mutate) =>
    expectLocated(file, `---\n${JSON.stringify(mutate(data), null, 1)}\n---\nText.\n`),
  );
});

test('the fences part any YAML from the body', patience, () =>
  fuzz(20, [textOf([...'a \n#:"\'-|é', '---', '\n---\n', 'null', '1'], 8)], (value) => {
    const yaml = stringify({ value, next: 1 });
    const { data, body } = parseFrontmatter('a.md', `---\n${yaml}---\nBody\n---\n`);
    expect([data, body]).toEqual([parse(yaml), 'Body\n---\n']);
  }),
);

const ANCHORED = `base: &a {x: 1, y: &b [2, &a three]}
again: *a
one: &c {x: 4, z: ~}
two: &d {x: 5, w: *b}
merged:
  z: 6
  <<: [*c, *d]
"<<": kept
list: [k: v, *b, ? q]
`;

test("anchors and merges give what the yaml library's own conversion gives", patience, () => {
  const expectSame = (text) => {
    const { value } = parseYamlBlock(text);
    if (value !== undefined) expect(value).toEqual(parse(text, { merge: true, stringKeys: true }));
    return value;
  };
  expect(expectSame(ANCHORED).merged).toMatchObject({ x: 4, z: 6 });
  return fuzz(25, [textMutation([...TOKENS, '*b', '*c', '&c '])], (mutate) => expectSame(mutate(ANCHORED)));
});
