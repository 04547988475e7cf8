import type { ModelReply, ModelRequest, ModelUsage } from '../../core/contracts/model.ts';
import type { ModelTraits } from '../../core/contracts/settings.ts';

export type Tokens = Pick<ModelUsage, 'input_tokens' | 'output_tokens'>;

const BYTES_PER_TOKEN = 4;
const TOKENS_PER_MESSAGE = 4;

export function estimateInputTokens({ messages, tools }: ModelRequest): number {
  const texts = messages.map((message) =>
    message.role === 'assistant' && message.tool_calls
      ? message.content + JSON.stringify(message.tool_calls)
      : message.content,
  );
  const toolText = tools?.length ? JSON.stringify(tools) : '';
  return estimateTokens(texts.join('') + toolText) + messages.length * TOKENS_PER_MESSAGE;
}

export function estimateOutputTokens(request: ModelRequest, reply: ModelReply, reasoning = ''): number {
  const calls = reply.tool_calls.map((call) => call.name + call.arguments).join('');
  return Math.min(request.max_tokens, estimateTokens(reasoning + reply.text + calls));
}

function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

export function costAt(price: ModelTraits['price'], tokens: Tokens): number | null {
  return price ? (tokens.input_tokens * price.input + tokens.output_tokens * price.output) / 1e6 : null;
}
