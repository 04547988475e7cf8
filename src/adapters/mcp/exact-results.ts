import type { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { deserializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import { quoteLongNumbers } from '../../core/values/json-or-text.ts';

// The SDK parses each message itself, so a long id in a result has to be quoted on the way in.
// Only results are: a tool's schema may well say `"maximum": 9223372036854775807`.

const NEWLINE = 0x0a;
const NOT_DATA = /^(?:id|event|retry)?:/;

/** Cuts bytes into lines, holding back the one that has not ended. */
class Lines {
  #held: Uint8Array[] = [];
  heldBytes = 0;

  add(chunk: Uint8Array): string[] {
    const end = chunk.lastIndexOf(NEWLINE);
    const lines = end < 0 ? [] : this.rest(chunk.subarray(0, end)).split('\n');
    this.#held.push(chunk.subarray(end + 1));
    this.heldBytes += chunk.length - end - 1;
    return lines;
  }

  rest(...last: Uint8Array[]): string {
    this.heldBytes = 0;
    return Buffer.concat([...this.#held.splice(0), ...last]).toString();
  }
}

/** The reply to a call over HTTP, which is JSON or a stream of events. */
export function withExactResult(response: Response): Response {
  const lines = new Lines();
  const exact = (line: string): Buffer =>
    Buffer.from(`${NOT_DATA.test(line) ? line : quoteLongNumbers(line)}\n`);
  const quoting = new TransformStream<Uint8Array, Uint8Array>({
    transform: (chunk, out) => lines.add(chunk).forEach((line) => out.enqueue(exact(line))),
    flush: (out) => out.enqueue(exact(lines.rest())),
  });
  return new Response(response.body!.pipeThrough(quoting), response);
}

/** Replaces the transport's buffer, since it has no hook between a process's output and its parser. */
export function readExactResults(transport: StdioClientTransport, onHolding: (bytes: number) => void): void {
  const lines = new Lines();
  let ready: string[] = [];
  const buffer = {
    append(chunk: Uint8Array): void {
      onHolding(lines.heldBytes + chunk.length);
      ready = ready.concat(lines.add(chunk));
    },
    readMessage(): unknown {
      const line = ready.shift();
      if (line === undefined) return null;
      return deserializeMessage(line.includes('"structuredContent"') ? quoteLongNumbers(line) : line);
    },
    clear: () => void lines.rest(),
  };
  Object.assign(transport, { _readBuffer: buffer });
}
