import { Transform } from 'node:stream';
import { STDIO_DEFAULT_MAX_BUFFER_SIZE } from '@modelcontextprotocol/sdk/shared/stdio.js';
import { isJSONRPCRequest, type JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { errorFrom } from '../../core/errors/fabric-error.ts';
import { jsonOrNothing } from '../../core/values/json-or-text.ts';
import { longNumbersIn } from '../exact-numbers.ts';
import { errorReply } from './error-reply.ts';

const NEWLINE = 0x0a;

/** Passes a client's lines on, but answers a call with a number that the SDK would round as it parsed it. */
export function screenLines(reply: (message: JSONRPCMessage) => Promise<void>): Transform {
  let held = Buffer.alloc(0);
  const take = async (chunk: Buffer): Promise<void> => {
    held = Buffer.concat([held, chunk]);
    for (let end; (end = held.indexOf(NEWLINE) + 1) > 0; held = held.subarray(end)) {
      const refusal = await refusalOf(held.toString('utf8', 0, end));
      if (refusal) await reply(refusal);
      else screen.push(held.subarray(0, end));
    }
    // The SDK refuses a line this long, and closes.
    if (held.length > STDIO_DEFAULT_MAX_BUFFER_SIZE) screen.push(held);
  };
  const screen = new Transform({
    transform: (chunk: Buffer, _, done) => void take(chunk).then(() => done(), done),
  });
  return screen;
}

async function refusalOf(line: string): Promise<JSONRPCMessage | undefined> {
  // A line too deep to visit is refused later, for its depth.
  const found = await longNumbersIn(line).catch(() => []);
  const problems = found
    .filter(({ loc }) => loc[0] === 'params' && loc[1] === 'arguments')
    .map((problem) => ({ ...problem, loc: problem.loc.slice(2) }));
  const message: unknown = problems.length > 0 && jsonOrNothing(line);
  if (!isJSONRPCRequest(message) || message.method !== 'tools/call') return undefined;
  const error = errorFrom('usage', problems, 'The arguments could be misread.');
  return { jsonrpc: '2.0', id: message.id, result: errorReply(error) };
}
