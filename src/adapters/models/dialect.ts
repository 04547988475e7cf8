import type { LlmSettings, ModelTraits } from '../../core/contracts/settings.ts';
import type { Complaint } from './http-fault.ts';

/** The features of the chat API that one alias is believed to accept. */
export interface Dialect {
  format: NonNullable<ModelTraits['structured_output']>;
  temperature: boolean;
  tokenLimit: 'max_tokens' | 'max_completion_tokens';
  stream: boolean;
  streamUsage: boolean;
  toolChoice: boolean;
  cacheMarkers: boolean;
}

/** A field of a request, or for `response_format` its type. */
export type Feature =
  | 'json_schema'
  | 'json_object'
  | 'temperature'
  | 'max_tokens'
  | 'stream_options'
  | 'stream'
  | 'tool_choice'
  | 'cache_control';

export function dialectOf(llm: LlmSettings, traits: ModelTraits, refused: ReadonlySet<Feature>): Dialect {
  let format = llm.json_mode ? (traits.structured_output ?? 'json_schema') : 'none';
  if (format === 'json_schema' && refused.has('json_schema')) format = 'json_object';
  if (refused.has('json_object')) format = 'none';
  return {
    format,
    temperature: !refused.has('temperature'),
    tokenLimit: refused.has('max_tokens') ? 'max_completion_tokens' : 'max_tokens',
    stream: traits.stream === true && !refused.has('stream'),
    streamUsage: !refused.has('stream_options'),
    toolChoice: !refused.has('tool_choice'),
    cacheMarkers: !refused.has('cache_control'),
  };
}

const UNSUPPORTED =
  /unsupported|(not|n't) (\w+ )?support|unknown|unrecogni[sz]ed|unexpected|deprecated|unavailable|not (permitted|allowed|available|implemented|enabled)|only (the default|\S+ is (allowed|supported))|instead|must be verified/i;
/** A format is also refused for the sake of its schema. A bad temperature, though, is the user's to mend. */
const FORMAT_REFUSED = new RegExp(`${UNSUPPORTED.source}|invalid|must be|should be|failed`, 'i');
const FORMAT = /response_format|json_schema|json_object|json mode|structured outputs?/i;

const SIGNS: Record<Feature, { name: RegExp; wording: RegExp }> = {
  json_schema: { name: FORMAT, wording: FORMAT_REFUSED },
  json_object: { name: FORMAT, wording: FORMAT_REFUSED },
  temperature: { name: /\btemperature\b/i, wording: UNSUPPORTED },
  max_tokens: { name: /\bmax_tokens\b/, wording: UNSUPPORTED },
  stream_options: { name: /stream_options|include_usage/, wording: UNSUPPORTED },
  stream: { name: /\bstream(ing)?\b/i, wording: UNSUPPORTED },
  tool_choice: { name: /\btool_choice\b/, wording: UNSUPPORTED },
  // A marker turns a message's content into a list, which some servers do not take.
  cache_control: { name: /cache_control|\bcontent\b.{0,60}\bstring\b/, wording: FORMAT_REFUSED },
};

const NEARBY_CHARS = 80;

/** Those of the features `sent` that the server's complaint is about. */
export function refusedFeatures({ status, message, labels, param }: Complaint, sent: Feature[]): Feature[] {
  if (status !== 400 && status !== 422 && status !== 501) return [];
  return sent.filter((feature) => {
    const { name, wording } = SIGNS[feature];
    if (feature === 'cache_control' && name.test(param)) return true;
    // LiteLLM writes a missing param as "None". A marker is deep inside `messages`, which says too little.
    if (param && param !== 'None' && feature !== 'cache_control')
      return name.test(param.split(/[.[]/)[0]!) && wording.test(`${labels} ${message}`);
    const at = message.search(name);
    return at >= 0 && wording.test(message.slice(Math.max(0, at - NEARBY_CHARS), at + NEARBY_CHARS));
  });
}
