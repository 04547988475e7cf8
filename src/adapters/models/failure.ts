import type { ModelFailure, ModelRequest, ModelUsage } from '../../core/contracts/model.ts';
import type { ModelTraits } from '../../core/contracts/settings.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';

/** What is known of a call before its response. */
export interface Call {
  request: ModelRequest;
  path: string;
  /** The endpoint, as errors name it: never with credentials. */
  url: string;
  traits: ModelTraits;
}

export interface Fault {
  type: string;
  /** The setting at fault, where that is known. */
  loc?: string[];
  msg: string;
  hint?: string | undefined;
  retry?: { after_ms?: number };
}

export function failure(
  { retry, ...detail }: Fault,
  usage: ModelUsage,
): ModelFailure & { usage: ModelUsage } {
  return { error: FabricError.of('dependency', detail).toJSON(), usage, ...(retry && { retry }) };
}

export const CHECK_URL = 'Check HEDDLE_BASE_URL (or llm.base_url in fabric.md)';

export function urlHint({ url }: Call): string {
  return /\/v\d\w*(\/|$)/.test(url)
    ? `${CHECK_URL}: it must be the address of an OpenAI-compatible API.`
    : `${CHECK_URL}: most servers need it to end in /v1.`;
}

export function timedOut({ request, url }: Call): Fault {
  return {
    type: 'timeout',
    msg: `"${request.model}" at ${url} did not finish its reply in time.`,
    hint: 'For a slow model, raise llm.timeout_s in fabric.md; past 300 s, also declare stream: true for it.',
    retry: {},
  };
}

export function connectionLost({ url }: Call): Fault {
  return {
    type: 'connection_error',
    msg: `The connection to ${url} broke before the reply ended.`,
    retry: {},
  };
}
