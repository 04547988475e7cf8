import type { ErrorReport } from '../errors/fabric-error.ts';
import type { Json, JsonObject } from '../values/json.ts';

export interface ToolCall {
  id: string;
  name: string;
  /** JSON text, exactly as the model wrote it. */
  arguments: string;
}

/** An image, a sound or a document: its bytes in base64, or an address that the endpoint fetches. */
export type Attachment = {
  /** Such as `image/png`, `audio/wav` or `application/pdf`. */
  media_type: string;
  name?: string;
  /** The most tokens that it can take, where the budget should not go by its kind and size. */
  max_tokens?: number;
} & ({ data: string } | { url: string });

export type Message = {
  content: string;
  /** Asks the endpoint to cache the prompt as far as the end of this message. */
  cache?: true;
  attachments?: Attachment[];
} & (
  | { role: 'system' | 'user' }
  | { role: 'assistant'; tool_calls?: ToolCall[] }
  | { role: 'tool'; tool_call_id: string }
);

/** So many failures in a row stop all calls to an alias, until one succeeds after the cooldown. */
export interface BreakerSettings {
  failures: number;
  cooldown_ms: number;
}

export interface ModelRequest {
  /** An alias, which the endpoint resolves. */
  model: string;
  messages: Message[];
  temperature: number;
  max_tokens: number;
  /** Asks for a JSON object, held to `schema` where the endpoint can do that. */
  json?: { name: string; schema?: JsonObject };
  tools?: { name: string; description: string; parameters: JsonObject }[];
  tool_choice?: 'auto' | 'required' | 'none';
  /** Settings such as `top_p`, sent as they are. They cannot replace a field that the budget relies on. */
  sampling?: JsonObject;
  /**
   * What listeners see of the reply as it is written. By default `words`, which withholds whatever could
   * be a number or a reference, and for JSON `nothing`. Only a reply that will not be grounded may have `all`.
   */
  reveal?: 'all' | 'words' | 'nothing';
  breaker?: BreakerSettings;
}

export interface EmbedRequest {
  model: string;
  input: string[];
}

export interface ModelReply {
  text: string;
  tool_calls: ToolCall[];
  finish_reason: string | null;
}

export interface ModelUsage {
  input_tokens: number;
  output_tokens: number;
  /** Null when the price is unknown. */
  cost_usd: number | null;
  /** Set when the endpoint reported no token counts. */
  estimated?: true;
}

/** What a request costs when it is refused before any work. */
export const NO_USAGE: ModelUsage = { input_tokens: 0, output_tokens: 0, cost_usd: 0 };

export interface ModelFailure {
  error: ErrorReport;
  /** The HTTP status, if that was the failure. */
  status?: number;
  /** Present when the same request may succeed; `after_ms` when the wait is known. */
  retry?: { after_ms?: number };
}

export type ModelOutcome = {
  usage: ModelUsage;
  /** The request's body as sent, but for its messages. */
  sent?: JsonObject;
  /** The response's body as received; for a stream, as put together. */
  received?: Json;
} & ({ reply: ModelReply } | ModelFailure);

/** One vector for each text, in order, all of one length. */
export type EmbedOutcome = { usage: ModelUsage } & ({ vectors: number[][] } | ModelFailure);

export interface ModelCallOptions {
  /** The call's place in its run, which is the same on every replay. */
  path: string;
  idempotencyKey: string;
  signal: AbortSignal;
  /** Given only when somebody listens. It takes each piece of the reply's text as it arrives. */
  onText?: (piece: string) => void;
}

export interface Model {
  /**
   * Makes at most one request, so that the budget counts every retry.
   * A failure is an outcome; it rejects only when `signal` aborts or the run cannot go on.
   */
  complete(request: ModelRequest, options: ModelCallOptions): Promise<ModelOutcome>;
  /** On the same terms as `complete`. */
  embed?(request: EmbedRequest, options: ModelCallOptions): Promise<EmbedOutcome>;
}
