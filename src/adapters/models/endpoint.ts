import {
  NO_USAGE,
  type EmbedOutcome,
  type EmbedRequest,
  type Model,
  type ModelCallOptions,
  type ModelOutcome,
  type ModelRequest,
} from '../../core/contracts/model.ts';
import type { LlmSettings, ModelTraits } from '../../core/contracts/settings.ts';
import { asCall, MIN_REPLY_TOKENS } from '../../core/runtime/budget.ts';
import { own } from '../../core/values/json.ts';
import { addressOf, type Address } from './address.ts';
import { bodyOf, featuresOf, type ChatBody } from './chat-body.ts';
import { dialectOf, refusedFeatures, type Feature } from './dialect.ts';
import { CHECK_URL, failure, type Call, type Fault } from './failure.ts';
import { complaintOf, contextHint } from './http-fault.ts';
import { readEmbeddings } from './read-embeddings.ts';
import { readResponse, type RawResponse } from './read-response.ts';
import { redactor, type Redactor } from './redact.ts';
import { post, type Unreachable } from './transport.ts';
import { estimateInputTokens } from './usage.ts';

const ANOTHER_MODEL =
  'Give the agent another model, or change the declaration under llm.models in fabric.md.';

export interface EndpointOptions {
  baseUrl: string;
  apiKey?: string | undefined;
  llm: LlmSettings;
}

/** A model behind any OpenAI-compatible endpoint. Each call makes one request at most. */
export function endpointModel({ baseUrl, apiKey, llm }: EndpointOptions): Model {
  const address = addressOf(baseUrl, apiKey);
  if ('url' in address) return new Endpoint(address, llm);
  const refuse = (): Promise<ReturnType<typeof failure>> => Promise.resolve(failure(address, NO_USAGE));
  return { complete: refuse, embed: refuse };
}

class Endpoint implements Model {
  // Private fields, so that printing the model shows no key.
  readonly #address: Address;
  readonly #llm: LlmSettings;
  readonly #redact: Redactor;
  readonly #refusedByAlias = new Map<string, Set<Feature>>();
  #hasAnswered = false;

  constructor(address: Address, llm: LlmSettings) {
    this.#address = address;
    this.#llm = llm;
    this.#redact = redactor(address.secrets);
  }

  async complete(asked: ModelRequest, options: ModelCallOptions): Promise<ModelOutcome> {
    const traits = own(this.#llm.models, asked.model) ?? {};
    const request = withinContext(asked, traits);
    const call = { request, traits, path: options.path, url: this.#address.url };
    const unfit = beyondTraits(call, Math.min(asked.max_tokens, MIN_REPLY_TOKENS));
    if (unfit) return failure(unfit, NO_USAGE);

    const onText = options.onText && this.#redact.pieces(options.onText);
    const stream = traits.stream ?? onText !== undefined;
    const body = bodyOf(request, dialectOf(this.#llm, { ...traits, stream }, this.#refusedBy(request.model)));
    const response = await post(this.#address, body, this.#llm.timeout_s, {
      ...options,
      ...(onText && { onText }),
    });
    const outcome =
      'reason' in response
        ? failure(unreachable(response, call, this.#hasAnswered), NO_USAGE)
        : this.#read(response, body, call);
    const { messages, ...sent } = body;
    return this.#redact.outcome({ ...outcome, sent });
  }

  async embed(request: EmbedRequest, options: ModelCallOptions): Promise<EmbedOutcome> {
    const { model, input } = request;
    const traits = own(this.#llm.models, model) ?? {};
    const call = { request: asCall(request), traits, path: options.path, url: this.#address.url };
    const response = await post(this.#address, { model, input }, this.#llm.timeout_s, options);
    if ('reason' in response) return failure(unreachable(response, call, this.#hasAnswered), NO_USAGE);
    this.#hasAnswered = true;
    return this.#redact.outcome(
      readEmbeddings({ ...response, text: this.#redact.text(response.text) }, call),
    );
  }

  #read(response: RawResponse, body: ChatBody, call: Call): ModelOutcome {
    this.#hasAnswered = true;
    // Before anything is shortened, which could leave half a key behind.
    const outcome = readResponse({ ...response, text: this.#redact.text(response.text) }, call);
    if ('reply' in outcome || outcome.error.details[0]?.type !== 'http_error') return outcome;
    const refused = refusedFeatures(complaintOf(response.status, outcome.received ?? ''), featuresOf(body));
    for (const feature of refused) this.#refusedBy(body.model).add(feature);
    return refused.length > 0 ? { ...outcome, retry: { after_ms: 0 } } : outcome;
  }

  #refusedBy(alias: string): Set<Feature> {
    const refused = this.#refusedByAlias.get(alias) ?? new Set();
    this.#refusedByAlias.set(alias, refused);
    return refused;
  }
}

/** Some servers refuse a request whose prompt and longest reply together pass the context. */
function withinContext(request: ModelRequest, { context_tokens: context }: ModelTraits): ModelRequest {
  if (context === undefined) return request;
  return { ...request, max_tokens: Math.min(request.max_tokens, context - estimateInputTokens(request)) };
}

function beyondTraits(call: Call, minReplyTokens: number): Fault | undefined {
  const { request, traits } = call;
  if (traits.tools === false && request.tools?.length)
    return {
      type: 'tools_unsupported',
      msg: `"${request.model}" is declared with tools: false, but this call needs tools.`,
      hint: ANOTHER_MODEL,
    };
  const attachments = request.messages.flatMap((message) => message.attachments ?? []);
  if (traits.images === false && attachments.some(({ media_type: type }) => type.startsWith('image/')))
    return {
      type: 'images_unsupported',
      msg: `"${request.model}" is declared with images: false, but this call has an image.`,
      hint: ANOTHER_MODEL,
    };
  if (traits.context_tokens === undefined || request.max_tokens >= minReplyTokens) return undefined;
  return {
    type: 'context_too_long',
    msg: `The prompt has about ${estimateInputTokens(request)} tokens, and "${request.model}" is declared to hold ${traits.context_tokens}, which leaves no room for a reply.`,
    hint: contextHint(call),
  };
}

function unreachable({ reason }: Unreachable, { url }: Call, hasAnswered: boolean): Fault {
  // An address that has never answered is most likely wrong; one that has may be restarting.
  const transient = hasAnswered || /EAI_AGAIN|TIME_?D?OUT/.test(reason);
  const advice = /SSL|TLS|CERT/.test(reason)
    ? 'a server without TLS takes http://, and a private certificate needs NODE_EXTRA_CA_CERTS.'
    : 'is the server running there, on that port?';
  return {
    type: 'connection_error',
    msg: `Could not connect to ${url} (${reason}).`,
    hint: `${CHECK_URL}: ${advice}`,
    ...(transient && { retry: {} }),
  };
}
