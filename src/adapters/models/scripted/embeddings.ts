import { createHash } from 'node:crypto';
import type { EmbedRequest } from '../../../core/contracts/model.ts';
import { asCall } from '../../../core/runtime/budget.ts';
import { estimateInputTokens } from '../usage.ts';
import { responseOf, type ScriptedResponse } from './response.ts';
import type { ReplyDetails } from './script.ts';

const DIMENSIONS = 256;

export interface ScriptOptions {
  /** A text's vector, or a `scriptedReply` that answers the whole request. By default, its hashed words. */
  embed?: (text: string) => number[] | object;
}

/** A unit vector of word counts, so that texts are as near as the words that they share. */
function hashedWords(text: string): number[] {
  const counts = new Array<number>(DIMENSIONS).fill(0);
  for (const word of text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [''])
    counts[createHash('sha256').update(word).digest().readUInt32BE() % DIMENSIONS]!++;
  const length = Math.sqrt(counts.reduce((sum, count) => sum + count * count, 0));
  return counts.map((count) => count / length);
}

export function embeddingsResponse(
  request: EmbedRequest,
  { embed = hashedWords }: ScriptOptions,
): ScriptedResponse {
  const prompt = asCall(request);
  const given = request.input.map((text) => embed(text));
  const tokens = estimateInputTokens(prompt);
  const body = {
    object: 'list',
    model: request.model,
    data: given.map((embedding, index) => ({ object: 'embedding', index, embedding })),
    usage: { prompt_tokens: tokens, total_tokens: tokens },
  };
  const details = given.find((one) => !Array.isArray(one)) ?? { body };
  return responseOf(details as ReplyDetails, prompt, { stream: false, includeUsage: true });
}
