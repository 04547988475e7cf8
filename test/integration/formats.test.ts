import { delimiter, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { followPage, readersFolder } from '../support/follow-page.ts';
import { serviceProgram } from '../support/services.ts';

test("the manual's Python finds the hash that Heddle printed", async () => {
  const cwd = readersFolder();
  const bin = [join(cwd, 'node_modules/.bin'), dirname(serviceProgram('litellm', 'python3'))].join(delimiter);
  const [run, check] = (await followPage('docs/formats.md', cwd, { by: 'formats', bin })).values();
  expect(check).toMatch(/^[0-9a-f]{64}\n$/);
  expect(run).toContain(`hash ${check.slice(0, 12)}`);
});
