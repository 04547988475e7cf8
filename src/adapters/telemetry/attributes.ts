import type { Attributes } from '@opentelemetry/api';
import type {
  EmbedOutcome,
  EmbedRequest,
  Message,
  ModelOutcome,
  ModelRequest,
  ToolCall,
} from '../../core/contracts/model.ts';
import type { ErrorReport } from '../../core/errors/fabric-error.ts';
import { valueAt } from '../../core/values/json.ts';

const CAPTURE = 'OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT';

export function capturesContent(env: Readonly<Record<string, string | undefined>>): boolean {
  return /^(true|span_only|span_and_event)$/i.test(env[CAPTURE]?.trim() ?? '');
}

/** Never its message, which may quote the data. */
export function errorType({ category, details }: ErrorReport): string {
  return details[0]?.type ?? category;
}

export function requestAttributes(request: ModelRequest, withContent: boolean): Attributes {
  return {
    'gen_ai.operation.name': 'chat',
    // The protocol, since whoever is behind the endpoint is unknown.
    'gen_ai.provider.name': 'openai',
    'gen_ai.request.model': request.model,
    'gen_ai.request.temperature': request.temperature,
    'gen_ai.request.max_tokens': request.max_tokens,
    'gen_ai.output.type': request.json ? 'json' : 'text',
    ...(withContent && { 'gen_ai.input.messages': JSON.stringify(request.messages.map(messageOf)) }),
  };
}

export function embedAttributes({ model }: EmbedRequest): Attributes {
  return {
    'gen_ai.operation.name': 'embeddings',
    'gen_ai.provider.name': 'openai',
    'gen_ai.request.model': model,
  };
}

export function responseAttributes(outcome: ModelOutcome | EmbedOutcome, withContent: boolean): Attributes {
  const { usage } = outcome;
  const received = 'received' in outcome ? outcome.received : undefined;
  const textAt = (key: string): string | undefined => {
    const value = valueAt(received, [key]);
    return typeof value === 'string' ? value : undefined;
  };
  const attributes: Attributes = {
    'gen_ai.response.id': textAt('id'),
    'gen_ai.response.model': textAt('model'),
    'gen_ai.usage.input_tokens': usage.input_tokens,
    'gen_ai.usage.output_tokens': usage.output_tokens,
    'heddle.usage.estimated': usage.estimated,
    'heddle.usage.cost_usd': usage.cost_usd ?? undefined,
  };
  if (!('reply' in outcome)) return attributes;
  const { text, tool_calls: calls, finish_reason: reason } = outcome.reply;
  const message = { role: 'assistant', parts: partsOf(text, calls), finish_reason: reason ?? 'unknown' };
  return {
    ...attributes,
    ...(reason !== null && { 'gen_ai.response.finish_reasons': [reason] }),
    ...(withContent && { 'gen_ai.output.messages': JSON.stringify([message]) }),
  };
}

function messageOf(message: Message): object {
  const { role, content } = message;
  if (role === 'tool')
    return { role, parts: [{ type: 'tool_call_response', id: message.tool_call_id, response: content }] };
  return { role, parts: partsOf(content, role === 'assistant' ? message.tool_calls : []) };
}

function partsOf(content: string, calls: readonly ToolCall[] = []): object[] {
  return [
    ...(content ? [{ type: 'text', content }] : []),
    ...calls.map((call) => ({ type: 'tool_call', ...call })),
  ];
}
