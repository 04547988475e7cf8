import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { errorCode } from '../../adapters/store/files.ts';
import { messageOf, type FabricError } from '../../core/errors/fabric-error.ts';
import { refusal } from '../runs/refusals.ts';

const GRACE_MS = 2000;
const SWEEP_MS = 20;

/** Gives the server's URL. */
export async function listen(server: Server, host: string, port: number): Promise<string> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw cannotListen(error, host, port);
  }
  return `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}

function cannotListen(error: unknown, host: string, port: number): FabricError {
  const hint = 'Choose another with --port, or any free one with --port 0.';
  return errorCode(error) === 'EADDRINUSE'
    ? refusal('port_in_use', `Port ${port} on ${host} is in use.`, hint)
    : refusal('cannot_listen', `The server cannot listen on ${host}, port ${port}: ${messageOf(error)}.`);
}

/** Takes no more connections, and gives the replies under way a moment to leave. */
export async function stopListening(server: Server): Promise<void> {
  const sweep = setInterval(() => server.closeIdleConnections(), SWEEP_MS);
  const cutOff = setTimeout(() => server.closeAllConnections(), GRACE_MS);
  await new Promise((done) => server.close(done));
  clearInterval(sweep);
  clearTimeout(cutOff);
}
