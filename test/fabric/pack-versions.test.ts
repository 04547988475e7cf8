import { expect, test } from 'vitest';
import { HEDDLE_VERSION } from '../../src/adapters/code/installation.ts';
import { versionsOf } from '../../src/fabric/drive-run.ts';
import { openWorkspace } from '../../src/fabric/workspace.ts';
import { tempFolder } from '../support/files.ts';

const pack = (dir, name, version) => ({
  [`${dir}/package.json`]: JSON.stringify({ name, version }),
  [`${dir}/pack.mjs`]: 'export default {};',
});

test('packs of one name each have their own version recorded', async () => {
  const dir = tempFolder({
    'fabric.md': '---\npacks: ["@acme/text", heddle-text, heddle-geo]\n---\n',
    ...pack('node_modules/@acme/text', '@acme/text', '2.0.0'),
    ...pack('node_modules/heddle-text', 'heddle-text', '3.0.0'),
    ...pack('node_modules/heddle-geo', 'heddle-geo', '4.0.0'),
    ...pack('domains/text', 'text', '5.0.0'),
  });
  expect(versionsOf(await openWorkspace({ dir, cwd: dir, env: {} })).packs).toMatchObject({
    text: HEDDLE_VERSION,
    '@acme/text': '2.0.0',
    'heddle-text': '3.0.0',
    geo: '4.0.0',
    './text': '5.0.0',
  });
});
