import { Writable } from 'node:stream';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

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
  const transport = new StdioServerTransport(stdin, protocol);
  const close = (): void => void transport.close();
  // The input flows, and so can end, only once the transport has started.
  stdin.once('end', close).once('error', close);
  stdin.once('resume', () => process.once('SIGINT', close).once('SIGTERM', close));
  return { transport, flush: () => new Promise((resolve) => protocol.end(resolve)) };
}
