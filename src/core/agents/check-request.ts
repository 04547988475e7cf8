import type { ModelRequest } from '../contracts/model.ts';
import type { ErrorDetail } from '../errors/fabric-error.ts';
import { suggest } from '../errors/suggest.ts';
import { isList, isObject, type Json } from '../values/json.ts';

/** Each has a setting of its own, or would let a call spend more than the budget counts. */
const NOT_SAMPLING = new Set(
  `model messages temperature max_tokens max_completion_tokens response_format tools tool_choice stream
  stream_options n best_of num_retries fallbacks`.split(/\s+/),
);
const ATTACHMENT_KEYS = ['media_type', 'data', 'url', 'name', 'max_tokens'];

/** The faults in those parts of a request that come from its author as they are. */
export function* checkRequest({ sampling = {}, messages }: ModelRequest): Iterable<ErrorDetail> {
  for (const key of Object.keys(sampling).filter((name) => NOT_SAMPLING.has(name))) {
    const hint = "Use the call's own setting, or leave it out.";
    yield { loc: ['sampling', key], type: 'value_error', msg: `"${key}" is not a sampling setting.`, hint };
  }
  for (const { attachments } of messages) if (attachments !== undefined) yield* checkAttachments(attachments);
}

function* checkAttachments(given: Json): Iterable<ErrorDetail> {
  if (!isList(given)) return yield { loc: ['attachments'], type: 'list_type', msg: 'This must be a list.' };
  for (const [index, attachment] of given.entries()) {
    for (const fault of faultsIn(attachment))
      yield { loc: ['attachments', index], type: 'bad_attachment', ...fault };
  }
}

function* faultsIn(attachment: Json): Iterable<Pick<ErrorDetail, 'msg' | 'hint'>> {
  if (!isObject(attachment))
    return yield { msg: 'An attachment is {media_type, data} or {media_type, url}.' };
  const { media_type: type, data, url, max_tokens: tokens = 1 } = attachment;
  for (const key of Object.keys(attachment).filter((name) => !ATTACHMENT_KEYS.includes(name)))
    yield { msg: `An attachment has no "${key}".`, hint: suggest(key, ATTACHMENT_KEYS) };
  if (!matches(type, /^[a-z]+\/[\w.+-]+$/)) yield { msg: 'Its media_type must be one such as image/png.' };
  if ((data === undefined) === (url === undefined)) yield { msg: 'It needs either data or a url.' };
  if (data !== undefined && !matches(data, /^[A-Za-z\d+/]+={0,2}$/))
    yield { msg: 'Its data must be base64.', hint: "Write bytes.toString('base64')." };
  if (url !== undefined && !matches(url, /^https?:\/\/\S+$/))
    yield { msg: 'Its url must start with http:// or https://.', hint: 'Give a local file as data.' };
  if (typeof tokens !== 'number' || !Number.isInteger(tokens) || tokens < 1)
    yield { msg: 'Its max_tokens must be a whole number from 1 up.' };
}

function matches(value: Json | undefined, pattern: RegExp): boolean {
  return typeof value === 'string' && pattern.test(value);
}
