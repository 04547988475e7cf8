import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { screenLines } from '../../src/serve/mcp/screen.ts';

const call = (id, value) =>
  `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"echo","arguments":{"value":[${value}]}}}\n`;

test('a call with a number that would be rounded is answered, and other lines pass as they are', async () => {
  const kept = [call(1, '"9007199254740993 é"'), 'not JSON 9007199254740993\n', call(3, '6.02e23')];
  const bytes = Buffer.from([kept[0], call(2, '9007199254740993'), ...kept.slice(1)].join(''));
  const replies = [];
  const screen = screenLines(async (reply) => void replies.push(reply));
  const byteByByte = Readable.from(Array.from(bytes, (byte) => Buffer.of(byte)));
  expect(await text(byteByByte.pipe(screen))).toBe(kept.join(''));
  const details = [{ loc: ['value', 0], type: 'inexact_number', hint: expect.stringContaining('as text') }];
  expect(replies).toMatchObject([
    { id: 2, result: { isError: true, structuredContent: { errors: [{ details }] } } },
  ]);
});
