import { setTimeout as sleep } from 'node:timers/promises';
import type { EmbedRequest, Model, ModelRequest } from '../../../core/contracts/model.ts';
import { asCall } from '../../../core/runtime/budget.ts';
import type { Call } from '../failure.ts';
import { readEmbeddings } from '../read-embeddings.ts';
import { readResponse, type RawResponse } from '../read-response.ts';
import { textReader } from '../stream.ts';
import { embeddingsResponse, type ScriptOptions } from './embeddings.ts';
import { responseOf, type ScriptedResponse } from './response.ts';
import { play, type Script } from './script.ts';

export interface ScriptedModel extends Required<Model> {
  readonly calls: ModelRequest[];
  readonly embedCalls: EmbedRequest[];
  readonly unusedReplies: unknown[];
}

/** Plays a script in process. Each reply is read exactly as it would be from an endpoint. */
export function scriptedModel(script: Script, options: ScriptOptions = {}): ScriptedModel {
  const playback = play(script);
  const calls: ModelRequest[] = [];
  const embedCalls: EmbedRequest[] = [];
  return {
    calls,
    embedCalls,
    unusedReplies: playback.unusedReplies,
    async complete(request, { path, signal, onText }) {
      signal.throwIfAborted();
      calls.push(structuredClone(request));
      const details = await unlessAborted(playback.next(request), signal);
      if (details.delay_ms) await unlessAborted(sleep(details.delay_ms, undefined, { signal }), signal);
      const response = responseOf(details, request, { stream: onText !== undefined, includeUsage: true });
      if (onText) response.parts.forEach(textReader(onText));
      const cut = details.unfinished && (details.unfinished === 'stall' ? 'timeout' : 'reset');
      return readResponse({ ...rawOf(response), cut }, callOf(request, path));
    },
    embed(request, { path }) {
      embedCalls.push(structuredClone(request));
      const response = rawOf(embeddingsResponse(request, options));
      return Promise.resolve(readEmbeddings(response, callOf(asCall(request), path)));
    },
  };
}

function rawOf({ status, headers, parts }: ScriptedResponse): RawResponse {
  return { status, headers: new Headers(headers), text: parts.join('') };
}

function callOf(request: ModelRequest, path: string): Call {
  return { request, path, url: 'the scripted model', traits: {} };
}

function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
