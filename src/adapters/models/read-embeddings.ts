import type { EmbedOutcome } from '../../core/contracts/model.ts';
import { isList, valueAt, type Json } from '../../core/values/json.ts';
import { failure, type Call } from './failure.ts';
import { readResponse, usageIn, type RawResponse } from './read-response.ts';
import { parseJson } from './wire-values.ts';

export function readEmbeddings(response: RawResponse, call: Call): EmbedOutcome {
  const body = parseJson(response.text) ?? null;
  if (response.status >= 300 || response.cut || !body || valueAt(body, ['error'])) {
    // Such a response fails in the same way whatever was asked for.
    const { received, ...outcome } = readResponse(response, call);
    if ('error' in outcome) return outcome;
  }
  const { messages, model } = call.request;
  const usage = usageIn(body, response.headers, false, call);
  const vectors = vectorsIn(valueAt(body, ['data']), messages.length);
  if (vectors) return { vectors, usage };
  const msg = `"${model}" at ${call.url} did not send one vector for each text, all of one length.`;
  return failure({ type: 'bad_response', msg, hint: 'Is it an embedding model?' }, usage);
}

/** Each item says which text it is for, and they need not come in order. */
function vectorsIn(data: Json | undefined, count: number): number[][] | undefined {
  if (!isList(data) || data.length !== count) return undefined;
  const byIndex = new Map(data.map((item, at) => [valueAt(item, ['index']) ?? at, item]));
  const vectors = data.map((_, index) => valueAt(byIndex.get(index), ['embedding']));
  if (!vectors.every(isVector)) return undefined;
  return new Set(vectors.map(({ length }) => length)).size <= 1 ? vectors : undefined;
}

function isVector(value: Json | undefined): value is number[] {
  return isList(value) && value.length > 0 && value.every(Number.isFinite);
}
