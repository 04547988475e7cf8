import { join } from 'node:path';
import { expect, test } from 'vitest';
import { countDocuments, describeChecked } from '../../src/cli/output/checked.ts';
import { lintDocument, lintDocumentsUnder } from '../../src/fabric/lint/documents.ts';
import { openWorkspace } from '../../src/fabric/workspace.ts';
import { tempFolder } from '../support/files.ts';
import { packOf } from '../support/pack-prompts.ts';

test('lint counts each document as what it is', async () => {
  const pack = JSON.stringify(packOf({ main: {} }));
  const cwd = tempFolder({
    'a.json': pack,
    'b.json': pack,
    'chart.yaml': 'name: crew\nstructure:\n  roles: {}\nworkflow: {}\n',
    'broken.yaml': 'prompts: [',
  });
  const workspace = await openWorkspace({ cwd, env: {} });
  const all = await lintDocumentsUnder(workspace, cwd, {});
  expect(countDocuments(all)).toEqual({ packs: 2, charts: 1, files: 1 });
  const one = await lintDocument(workspace, join(cwd, 'a.json'), {}, true);
  expect(countDocuments([one])).toEqual({ packs: 1 });
});

test.each([
  [{ plans: 2 }, '2 plans'],
  [{ skills: 0, agents: 0 }, '0 skills and 0 agents'],
  [{ skills: 0, agents: 0, charts: 1, packs: 2 }, '2 PromptPacks and 1 org-chart'],
  [{ skills: 1, agents: 0, packs: 1 }, '1 skill, 0 agents and 1 PromptPack'],
])('%j reads as "%s"', (checked, text) => {
  expect(describeChecked(checked)).toBe(text);
});
