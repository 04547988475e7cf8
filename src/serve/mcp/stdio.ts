import { Writable } from 'node:stream';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { screenLines } from './screen.ts';

export interface Stdio {
  transport: StdioServerTransport;
  /** Waits until every message has left. */
  flush(): Promise<void>;
}

/**
 * Takes standard output for the protocol alone: from now on, all else that is written there goes to
 * standard error. The transport closes when the input ends, or on a signal to stop.
 */
export function takeStdio(): Stdio {
  const { stdin, stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  stdout.write = stderr.write.bind(stderr);
  const protocol = new Writable({ write: (chunk: Buffer, _, done) => void write(chunk, () => done()) });
  const input = stdin.pipe(screenLines((reply) => transport.send(reply)));
  const transport: StdioServerTransport = new StdioServerTransport(input, protocol);
  const close = (): void => void transport.close();
  // The input flows, and so can end, only once the transport has started.
  // The last lines come in the same turn as the end, and those that can be answered at once still are.
  input.once('end', () => setImmediate(close)).once('error', close);
  stdin.once('error', close);
  input.once('resume', () => process.once('SIGINT', close).once('SIGTERM', close));
  const flush = (): Promise<void> => {
    stdin.unpipe(input).pause();
    return new Promise((resolve) => protocol.end(resolve));
  };
  return { transport, flush };
}
