import { FabricError, type ErrorReport } from '../../../core/errors/fabric-error.ts';
import { isObject, type Json } from '../../../core/values/json.ts';
import { askForToken, currentToken } from './token.ts';

type Init = Omit<RequestInit, 'headers'> & { headers?: Record<string, string> };

/** Paths are relative, so that a proxy may serve the page under a prefix. A refusal is thrown. */
export async function send(path: string, init: Init = {}): Promise<Response> {
  for (;;) {
    const token = currentToken();
    const headers = { ...init.headers, ...(token !== null && { Authorization: `Bearer ${token}` }) };
    const response = await fetch(path, { ...init, headers }).catch(unreachable);
    if (response.ok) return response;
    if (response.status !== 401) throw await refusalOf(response);
    if (token === currentToken()) await askForToken();
  }
}

export async function get<Reply>(path: string, signal: AbortSignal | null = null): Promise<Reply> {
  return (await (await send(path, { signal })).json()) as Reply;
}

export async function post<Reply>(
  path: string,
  body: Json = {},
  headers: Init['headers'] = {},
): Promise<Reply> {
  const response = await send(path, {
    method: 'POST',
    body: JSON.stringify(body),
    headers: { 'Content-Type': 'application/json', ...headers },
  });
  return (await response.json()) as Reply;
}

export function runPath(id: string): string {
  return `runs/${encodeURIComponent(id)}`;
}

function unreachable(): never {
  throw FabricError.of('dependency', {
    type: 'unreachable',
    msg: 'The server cannot be reached.',
    hint: 'Check that it is running, then try again.',
  });
}

async function refusalOf(response: Response): Promise<FabricError> {
  const report = (await response.json().catch(() => null)) as Json;
  if (isObject(report) && Array.isArray(report.details))
    return FabricError.fromReport(report as unknown as ErrorReport);
  return new FabricError('dependency', `The server answered with status ${response.status}.`);
}
