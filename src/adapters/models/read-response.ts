import { NO_USAGE, type ModelOutcome, type ModelReply, type ModelUsage } from '../../core/contracts/model.ts';
import { isList, isObject, valueAt, type Json } from '../../core/values/json.ts';
import { connectionLost, failure, timedOut, urlHint, type Call, type Fault } from './failure.ts';
import { complaintOf, httpFault, isHtml, numberIn, quoted } from './http-fault.ts';
import { assembleStream, isEventStream } from './stream.ts';
import { toolCallId } from './tool-call-id.ts';
import { costAt, estimateInputTokens, estimateOutputTokens } from './usage.ts';
import { argumentsOf, parseJson, textOf } from './wire-values.ts';

const MAX_RECORDED_CHARS = 2000;

export interface RawResponse {
  status: number;
  headers: Headers;
  text: string;
  /** Why the body did not arrive whole. */
  cut?: 'timeout' | 'reset' | 'size' | undefined;
}

/** Turns whatever a server sent into an outcome. It trusts no field to be there or to have its type. */
export function readResponse(response: RawResponse, call: Call): ModelOutcome {
  const { status, headers, text } = response;
  const stream = isEventStream(text) ? assembleStream(text) : undefined;
  const received = stream?.body ?? parseJson(text) ?? text.slice(0, MAX_RECORDED_CHARS);
  const abandoned = status >= 300 ? status === 408 || status === 504 : response.cut === 'timeout';
  const usage = usageIn(received, headers, abandoned, call);

  if (status >= 300) {
    const fault = httpFault(complaintOf(status, received), headers, call);
    const worked = abandoned || isObject(valueAt(received, ['usage']));
    return { ...failure(fault, worked ? usage : NO_USAGE), status, received };
  }
  if (isHtml(text)) return { ...failure(notTheApi(text, call), NO_USAGE), received };
  const fault = faultIn(response, received, stream?.whole, call);
  return { ...(fault ? failure(fault, usage) : { reply: replyIn(received, call), usage }), received };
}

function faultIn(
  response: RawResponse,
  body: Json,
  streamWhole: boolean | undefined,
  call: Call,
): Fault | undefined {
  const { status, headers, text, cut } = response;
  const badResponse = (what: string): Fault => ({
    type: 'bad_response',
    msg: `"${call.request.model}" at ${call.url} sent ${what}.`,
    retry: {},
  });
  if (valueAt(body, ['error'])) return httpFault(complaintOf(status, body), headers, call);
  if (cut === 'size') return { type: 'bad_response', msg: `${call.url} sent too large a response.` };
  if (cut) return cut === 'timeout' ? timedOut(call) : connectionLost(call);
  if (streamWhole === false) return badResponse('a stream that was incomplete or malformed');
  if (text.trim() === '') return badResponse('an empty response');
  if (typeof body === 'string' && text.trimStart().startsWith('{')) return badResponse('malformed JSON');
  if (!isObject(body) || !('choices' in body || 'usage' in body)) return notTheApi(text, call);
  const message = valueAt(body, ['choices', 0, 'message']);
  if (!isObject(message)) return badResponse('a response with no choices');
  const refusal = textOf(message.refusal);
  if (!refusal || textOf(message.content)) return undefined;
  return { type: 'model_refused', msg: `"${call.request.model}" declined to answer: ${quoted(refusal)}` };
}

function notTheApi(text: string, call: Call): Fault {
  const msg = `${call.url} answered with something other than a chat completion: ${quoted(text)}`;
  return { type: 'bad_response', msg, hint: urlHint(call) };
}

function replyIn(body: Json, { path }: Call): ModelReply {
  const choice = valueAt(body, ['choices', 0]);
  const calls = valueAt(choice, ['message', 'tool_calls']);
  return {
    text: textOf(valueAt(choice, ['message', 'content'])),
    tool_calls: (isList(calls) ? calls : []).map((call, position) => ({
      id: textOf(valueAt(call, ['id'])) || toolCallId(path, position),
      name: textOf(valueAt(call, ['function', 'name'])),
      arguments: argumentsOf(call),
    })),
    finish_reason: textOf(valueAt(choice, ['finish_reason'])) || null,
  };
}

/** `abandoned`: the wait ran out, so the model may have gone on to write all that it was allowed. */
export function usageIn(body: Json, headers: Headers, abandoned: boolean, call: Call): ModelUsage {
  const { request, traits } = call;
  const reported = (key: string): number => {
    const amount = valueAt(body, ['usage', key]);
    return typeof amount === 'number' && amount > 0 && amount <= Number.MAX_SAFE_INTEGER ? amount : 0;
  };
  const input = reported('prompt_tokens');
  // Some servers count reasoning only in the total.
  const output = Math.max(reported('completion_tokens'), input && reported('total_tokens') - input);
  const reasoning = textOf(valueAt(body, ['choices', 0, 'message', 'reasoning_content']));
  const written = (): number =>
    abandoned ? request.max_tokens : estimateOutputTokens(request, replyIn(body, call), reasoning);
  const tokens = { input_tokens: input || estimateInputTokens(request), output_tokens: output || written() };
  const estimated = tokens.input_tokens !== input || tokens.output_tokens !== output;
  // LiteLLM gives 0 for a model whose price it cannot find, so 0 does not mean free.
  const cost =
    numberIn(headers, 'x-litellm-response-cost') || reported('cost') || costAt(traits.price, tokens);
  return { ...tokens, cost_usd: cost, ...(estimated && { estimated: true }) };
}
