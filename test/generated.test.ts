import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { cataloguePage } from '../scripts/generated/catalogue.ts';
import { schemaFiles } from '../scripts/generated/schemas.ts';
import { parseFrontmatter } from '../src/adapters/specs/frontmatter.ts';
import { projectRoot } from './support/files.ts';
import { blocksOf } from './support/manual.ts';

const read = (path) => readFileSync(join(projectRoot, path), 'utf8');
const frontmatter = (text) => parseFrontmatter('', text).data;
const tutorial = (name) => blocksOf(read('docs/packs.md')).find(({ file }) => file?.endsWith(name)).text;
const validatorOf = (name) =>
  new Ajv({ validateFormats: false, allowUnionTypes: true }).compile(
    JSON.parse(read(`schemas/${name}.schema.json`)),
  );

function ours(folder, name) {
  const files = readdirSync(join(projectRoot, folder), { recursive: true });
  return files.filter((file) => basename(file) === name).map((file) => frontmatter(read(join(folder, file))));
}

test('docs/reference/catalogue.md is current (npm run catalogue)', () => {
  expect(read('docs/reference/catalogue.md')).toBe(cataloguePage());
});

test.each(schemaFiles())('schemas/%s is current (npm run schemas)', (name, text) => {
  expect(read(`schemas/${name}`)).toBe(text);
});

test.each([
  ['fabric', () => [frontmatter(read('fabric.md'))]],
  ['skill', () => [...ours('domains', 'SKILL.md'), frontmatter(tutorial('SKILL.md'))]],
  ['agent', () => [...ours('config', 'AGENT.md'), ...ours('domains', 'AGENT.md')]],
  ['plan', () => [JSON.parse(tutorial('plan.json'))]],
  ['eval', () => [parse(read('examples/eval/suite.yaml'))]],
])('the %s schema accepts our files, and refuses an unknown key', (name, documents) => {
  const isValid = validatorOf(name);
  for (const document of documents()) {
    expect(isValid(document), JSON.stringify([document.name, isValid.errors])).toBe(true);
    expect(isValid({ ...document, stray: 1 })).toBe(false);
  }
});
