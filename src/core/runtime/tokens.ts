import type { Attachment, ModelRequest } from '../contracts/model.ts';

const PER_MESSAGE = 8;
const PER_REQUEST = 16;
const PER_IMAGE = 6000;
/** Speech packed to 1,000 bytes a second, at 40 tokens a second. */
const AUDIO_BYTES_PER_TOKEN = 25;
/** Nobody knows how much an address holds, so it may fill a large context. */
const PER_REMOTE_FILE = 200_000;
const PIECES = /( ?[A-Za-z0-9]+)|[^]/gu;
const WORD = /^(?=.*[aeiouy])(?!.*[^aeiouy]{5})[a-z]{1,14}$/;

/**
 * A ceiling on a text's tokens, about twice the true count for English. Every byte counts as a token,
 * which no tokenizer exceeds, except in what looks like a word, where two letters do.
 */
function boundTokens(text: string): number {
  let count = 0;
  for (const [piece, run] of text.matchAll(PIECES)) count += run ? boundRun(run) : bytesOf(piece);
  return count;
}

function boundRun(run: string): number {
  const letters = run.trimStart();
  const word = letters[0]!.toLowerCase() + letters.slice(1);
  return WORD.test(word) ? Math.ceil(word.length / 2) + Number(word !== letters) : run.length;
}

function bytesOf(character: string): number {
  const code = character.codePointAt(0)!;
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

export function boundPrompt({ messages, tools, json }: ModelRequest): number {
  const texts = messages.map((message) =>
    'tool_calls' in message ? message.content + JSON.stringify(message.tool_calls) : message.content,
  );
  const schemas = [tools, json?.schema].flatMap((part) => (part ? [JSON.stringify(part)] : []));
  const attached = messages.flatMap(({ attachments = [] }) => attachments.map(boundAttachment));
  const written = [...texts, ...schemas].map((text) => PER_MESSAGE + boundTokens(text));
  return [...written, ...attached].reduce((sum, tokens) => sum + tokens, PER_REQUEST);
}
