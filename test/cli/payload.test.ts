import { expect, test } from 'vitest';
import { parsePayload } from '../../src/cli/arguments/payload.ts';
import { openWorkspace } from '../../src/fabric/workspace.ts';
import { tempFolder } from '../support/files.ts';

test('a payload is read from flags and files, and what could be misread is refused', async () => {
  const cwd = tempFolder({ 'order.json': '\uFEFF{"id": "A1",\r\n "amount": 5}' });
  const workspace = await openWorkspace({ cwd, env: {} });
  const properties = { id: { type: 'string' }, amount: { type: 'number' } };
  const parse = (flags) => parsePayload(flags, { payloadSchema: { type: 'object', properties } }, workspace);

  expect(await parse({})).toBeUndefined();
  expect(await parse({ payload: 'false' })).toBe(false);
  expect(await parse({ payload: '@order.json', param: ['id=7'] })).toEqual({ id: '7', amount: 5 });
  await expect(parse({ param: ['amont=7'] })).rejects.toThrow('no field "amont"');
  await expect(parse({ payload: '[1]', param: ['id=7'] })).rejects.toThrow('not an object');
  for (const payload of ['{"id": 1', '{"id": 1, "id": 2}', '{"id": 12345678901234567890}', '@absent.json'])
    await expect(parse({ payload })).rejects.toMatchObject({ category: 'usage' });
});
