import type { Attachment, Message, ModelRequest } from '../contracts/model.ts';

const PER_MESSAGE = 8;
const PER_REQUEST = 16;
const PER_IMAGE = 6000;
/** Speech packed to 1,000 bytes a second, at 40 tokens a second. */
const AUDIO_BYTES_PER_TOKEN = 25;
/** Nobody knows how much an address holds, so it may fill a large context. */
const PER_REMOTE_FILE = 200_000;
const MAX_WORD = 14;
const MAX_CONSONANTS = 4;
const SPACE = 0x20;
const VOWELS = new Set([...'aeiouy'].map((letter) => letter.charCodeAt(0)));

const isLower = (code: number): boolean => code >= 0x61 && code <= 0x7a;
const isUpper = (code: number): boolean => code >= 0x41 && code <= 0x5a;
const isInRun = (code: number): boolean => isLower(code) || isUpper(code) || (code >= 0x30 && code <= 0x39);

/**
 * A ceiling on a text's tokens, about twice the true count for English. Every byte counts as a token,
 * which no tokenizer exceeds, except in what looks like a word, where two letters do and a space before is free.
 */
function boundTokens(text: string): number {
  let count = 0;
  for (let at = 0; at < text.length;) {
    const code = text.codePointAt(at)!;
    const start = code === SPACE ? at + 1 : at;
    let end = start;
    while (end < text.length && isInRun(text.charCodeAt(end))) end++;
    if (end > start) {
      count += boundWord(text, start, end) ?? end - at;
      at = end;
    } else {
      count += bytesOf(code);
      at += code > 0xffff ? 2 : 1;
    }
  }
  return count;
}

/** Undefined unless the run can be spoken, and is in small letters but perhaps for its first. */
function boundWord(text: string, start: number, end: number): number | undefined {
  const length = end - start;
  if (length > MAX_WORD) return undefined;
  const hasCapital = isUpper(text.charCodeAt(start));
  let consonants = 0;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at) + (hasCapital && at === start ? 0x20 : 0);
    consonants = VOWELS.has(code) ? 0 : consonants + 1;
    if (!isLower(code) || consonants > MAX_CONSONANTS) return undefined;
  }
  return consonants < length ? Math.ceil(length / 2) + Number(hasCapital) : undefined;
}

function bytesOf(code: number): number {
  return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}

/** Endpoints count attachments in their own ways, so this is a generous guess unless a limit is stated. */
function boundAttachment(attachment: Attachment): number {
  const { media_type: type, max_tokens: stated } = attachment;
  if (stated !== undefined) return stated;
  if (type.startsWith('image/')) return PER_IMAGE;
  if ('url' in attachment) return PER_REMOTE_FILE;
  const bytes = (attachment.data.length * 3) / 4;
  return Math.ceil(type.startsWith('audio/') ? bytes / AUDIO_BYTES_PER_TOKEN : PER_IMAGE + bytes);
}

/** A conversation sends the same messages and tools in each round, and nothing changes them. */
const bounds = new WeakMap<object, number>();

function once<Part extends object>(part: Part, bound: (part: Part) => number): number {
  let tokens = bounds.get(part);
  if (tokens === undefined) bounds.set(part, (tokens = bound(part)));
  return tokens;
}

function boundMessage(message: Message): number {
  const { content, attachments = [] } = message;
  const text = 'tool_calls' in message ? content + JSON.stringify(message.tool_calls) : content;
  return attachments.reduce((sum, one) => sum + boundAttachment(one), PER_MESSAGE + boundTokens(text));
}

function boundSchema(schema: object): number {
  return PER_MESSAGE + boundTokens(JSON.stringify(schema));
}

export function boundPrompt({ messages, tools, json }: ModelRequest): number {
  let tokens = PER_REQUEST;
  for (const message of messages) tokens += once(message, boundMessage);
  if (tools) tokens += once(tools, boundSchema);
  return json?.schema ? tokens + once(json.schema, boundSchema) : tokens;
}
