import { afterAll, expect, test } from 'vitest';
import { serve } from '../../../src/serve.ts';
import { tempFolder } from '../../support/files.ts';
import { clientOf } from '../../support/server.ts';

// No run starts here, so the server needs no thread and no build.
const origin = 'https://app.test';
const cwd = tempFolder({}, afterAll);
const server = await serve({
  cwd,
  env: {},
  port: 0,
  maxUploadBytes: 16,
  maxJsonBytes: 16,
  allowOrigins: [origin],
});
const client = clientOf(server.url);
afterAll(() => server.close());

test('the largest page that the API describes is the largest that it gives', async () => {
  expect((await client.get('/runs?limit=500')).status).toBe(200);
  for (const limit of [0, 501, 1001])
    expect((await client.get(`/runs?limit=${limit}`)).body.details).toMatchObject([
      { loc: ['query', 'limit'], msg: expect.stringContaining('1 to 500') },
    ]);
});

test('a body that is too large is told the flag that holds it back', async () => {
  const { body } = await client.post('/runs', { question: 'More than sixteen bytes' });
  expect(body.details).toMatchObject([
    { type: 'body_too_large', hint: expect.stringContaining('--max-json') },
  ]);
  await expect(client.upload('a.txt', 'More than sixteen bytes')).rejects.toThrow('--max-upload');
});

test("another origin's page may read that a request was replayed", async () => {
  const { headers } = await client.get('/health', { origin });
  expect(headers.get('access-control-expose-headers')).toContain('Idempotent-Replayed');
});
