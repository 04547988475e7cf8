import { parse } from 'node:path';
import type { Message, Part } from '@a2a-js/sdk';
import { ContentTypeNotSupportedError, RequestMalformedError } from '@a2a-js/sdk/errors';
import { getExtension } from 'hono/utils/mime';
import { dataIn, textIn } from '../../adapters/a2a/parts.ts';
import { sha256 } from '../../adapters/store/hash.ts';
import { isObject, type JsonObject } from '../../core/values/json.ts';
import type { RunService, RunSummary, ServedRequest } from '../runs/service.ts';
import type { Endpoint } from './endpoints.ts';

/** The message's id is the run's idempotency key, so a message that is sent again finds its first task. */
export async function startTask(
  service: RunService,
  endpoint: Endpoint,
  message: Message,
): Promise<RunSummary> {
  const question = textIn(message.parts);
  if (!question) throw new RequestMalformedError('The message needs a text part that says what to do.');
  const isVariables = ({ content, metadata }: Part): boolean =>
    endpoint.isPack && content?.$case === 'data' && isObject(content.value) && metadata?.input === undefined;
  const variables = dataIn(message.parts.filter(isVariables)) as JsonObject[];
  const key = sha256(JSON.stringify(['a2a', endpoint.path, message.messageId]));
  const request: ServedRequest = {
    question,
    target: endpoint.target,
    params: variables.length > 0 ? Object.fromEntries(variables.flatMap(Object.entries)) : undefined,
    inputs: await uploadAll(
      service,
      message.parts.filter((part) => part.content?.$case !== 'text' && !isVariables(part)),
    ),
    conversation: message.contextId || key.slice(0, 32),
  };
  return service.start(request, key);
}

async function uploadAll(service: RunService, parts: readonly Part[]): Promise<ServedRequest['inputs']> {
  const inputs = new Map<string, { id: string; options: JsonObject }>();
  for (const part of parts) {
    const { file, bytes } = fileOf(part);
    const { input: name = parse(file.replace(/\.gz$/i, '')).name, options = {} } = (part.metadata ??
      {}) as JsonObject;
    if (typeof name !== 'string' || !isObject(options))
      throw new RequestMalformedError(`In a part's metadata, "input" is a name and "options" is an object.`);
    if (inputs.has(name))
      throw new RequestMalformedError(`Two parts are both the input "${name}". Name one in metadata.input.`);
    inputs.set(name, { id: (await service.upload(file, [bytes])).id, options });
  }
  return Object.fromEntries(inputs);
}

function fileOf({ content, filename, mediaType }: Part): { file: string; bytes: Uint8Array } {
  if (content?.$case === 'data')
    return {
      file: `${parse(filename).name || 'json'}.json`,
      bytes: Buffer.from(JSON.stringify(content.value)),
    };
  if (content?.$case !== 'raw') throw new RequestMalformedError('A part has no text, raw or data.');
  const extension = getExtension(mediaType.split(';')[0]!.trim());
  if (filename || extension) return { file: filename || `file.${extension}`, bytes: content.value };
  throw new ContentTypeNotSupportedError('A file needs a filename, which says how to read it.');
}
