import type { ModelRequest } from '../../core/contracts/model.ts';
import type { JsonObject } from '../../core/values/json.ts';
import { chatMessages, hasCacheMarker, plainMessage, type ChatMessage } from './chat-message.ts';
import type { Dialect, Feature } from './dialect.ts';

type ResponseFormat =
  { type: 'json_object' } | { type: 'json_schema'; json_schema: { name: string; schema: JsonObject } };

/** The body of a request to `/chat/completions`. */
export type ChatBody = {
  model: string;
  messages: ChatMessage[];
  temperature?: number;
  max_tokens?: number;
  max_completion_tokens?: number;
  response_format?: ResponseFormat;
  tools?: { type: 'function'; function: { name: string; description: string; parameters: JsonObject } }[];
  tool_choice?: NonNullable<ModelRequest['tool_choice']>;
  stream?: boolean;
  stream_options?: { include_usage: boolean };
};

export function bodyOf(request: ModelRequest, dialect: Dialect): ChatBody {
  const format = responseFormat(request, dialect);
  return {
    ...request.sampling,
    model: request.model,
    messages: chatMessages(request.messages, dialect.cacheMarkers),
    ...(dialect.temperature && { temperature: request.temperature }),
    [dialect.tokenLimit]: request.max_tokens,
    ...(format && { response_format: format }),
    ...toolFields(request, dialect),
    ...(dialect.stream && { stream: true }),
    ...(dialect.stream && dialect.streamUsage && { stream_options: { include_usage: true } }),
  };
}

/** What a body uses that a server might refuse. */
export function featuresOf(body: ChatBody): Feature[] {
  const optional = ['temperature', 'max_tokens', 'tool_choice', 'stream_options', 'stream'] as const;
  const fields: Feature[] = optional.filter((key) => key in body);
  if (body.messages.some(hasCacheMarker)) fields.push('cache_control');
  return body.response_format ? [body.response_format.type, ...fields] : fields;
}

function responseFormat({ json, messages }: ModelRequest, { format }: Dialect): ResponseFormat | undefined {
  if (!json || format === 'none') return undefined;
  if (format === 'json_schema' && json.schema) {
    // Not strict: strict mode forbids optional keys and free-form objects, such as a step's params.
    const name = json.name.replace(/[^\w-]/g, '_').slice(0, 64) || 'reply';
    return { type: 'json_schema', json_schema: { name, schema: json.schema } };
  }
  // OpenAI refuses JSON mode unless a message holds the word.
  return messages.some(({ content }) => /json/i.test(content)) ? { type: 'json_object' } : undefined;
}

function toolFields(
  { tools = [], tool_choice: choice }: ModelRequest,
  { toolChoice }: Dialect,
): Pick<ChatBody, 'tools' | 'tool_choice'> {
  // Where tools cannot be forbidden, they are not offered.
  if (tools.length === 0 || (choice === 'none' && !toolChoice)) return {};
  return {
    tools: tools.map((tool) => ({ type: 'function', function: tool })),
    ...(choice && toolChoice && { tool_choice: choice }),
  };
}

/** The request that a body stands for, with OpenAI's defaults for what it leaves out. */
export function requestOf(body: ChatBody): ModelRequest {
  const format = body.response_format;
  return {
    model: body.model,
    messages: body.messages.map(plainMessage),
    temperature: body.temperature ?? 1,
    max_tokens: body.max_completion_tokens ?? body.max_tokens ?? Number.MAX_SAFE_INTEGER,
    ...(format && { json: format.type === 'json_schema' ? format.json_schema : { name: 'reply' } }),
    ...(body.tools && { tools: body.tools.map((tool) => tool.function) }),
    ...(body.tool_choice && { tool_choice: body.tool_choice }),
  };
}
