import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadSpecs } from '../../../src/adapters/specs/load.ts';
import { SkillCache } from '../../../src/adapters/specs/skill-cache.ts';
import { tempFolder } from '../../support/files.ts';
import { BUILT_IN, codeSkill, md } from './fixtures.ts';

const PARSED = { problems: [], warnings: [], disabled: true };

test('a parsed skill is kept only for the same fabric, parser and limit', () => {
  const folder = tempFolder({});
  const open = (parser = 'p', dir = '/a', maxBytes = 9) => new SkillCache({ folder, parser }, dir, maxBytes);
  const first = open();
  first.set('key', PARSED);
  first.save();
  const found = [open(), open('q'), open('p', '/b'), open('p', '/a', 8)].map((cache) => cache.get('key'));
  expect(found).toEqual([PARSED, undefined, undefined, undefined]);
});

test('a fabric loads the same from the cache, and follows an edit or a damaged cache', () => {
  const [builtInDir, folder] = [tempFolder(BUILT_IN), tempFolder({})];
  const cwd = tempFolder({ 'fabric.md': md('budget: {max_depth: 1}'), ...codeSkill('mine') });
  const skills = (keep) => loadSpecs({ builtInDir, cwd, env: {}, keep }).spec.skills;
  const keep = { folder, parser: 'p' };
  const edit = (file, from, to) => writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
  expect([skills(keep), skills(keep)]).toEqual([skills(), skills()]);

  edit(join(cwd, 'skills/mine/SKILL.md'), /description: .*/, 'description: Edited.');
  expect(skills(keep).mine.description).toBe('Edited.');
  edit(join(folder, readdirSync(folder)[0]), 'Edited.', 'Broken.');
  expect(skills(keep).mine.description).toBe('Edited.');
});
