import type { ModelReply } from '../contracts/model.ts';
import type { ErrorDetail } from '../errors/fabric-error.ts';
import type { JsonObject } from '../values/json.ts';
import { jsonOrNothing } from '../values/json-or-text.ts';
import {
  firstFault,
  isJson,
  readBracketed,
  strictText,
  type Bracketed,
  type SyntaxFault,
} from './reply-json-syntax.ts';

interface Unreadable {
  problems: ErrorDetail[];
}

/** Something in a reply that was meant as JSON, whether or not it is valid. */
interface Candidate extends Bracketed {
  start: number;
  fault: SyntaxFault | undefined;
  /** How plainly it is set apart from the prose. */
  prominence: number;
}

const ONE_OBJECT = 'Reply with exactly one JSON object and nothing else.';
const NEARBY_CHARS = 200;
const MAX_CANDIDATES = 1000;

const THINK_TAG = /<(\/?)think(?:ing)?>/gi;
/** A think tag, a list of objects, or a brace that opens something like a key: not `{x}` or `{{a.b}}`. */
const LANDMARK = /<(\/?)think(?:ing)?>|\[\s*\{(?!\{)|\{\s*(?:["'“}]|\/[/*]|\w+\s*:|$)/gi;

const KEY_BEFORE = /[,{\n]\s*"[^"\n]*"\s*:\s*$/;
const JSON_AFTER = /^\s*(?:[}\]]|,\s*\{)/;
/** The next key, perhaps after the rest of a string that a stray quote ended early. */
const KEY_AFTER = /^(?:\s*,|[^\n{]*",)?\s*"[^"\n]*"\s*:/;

/** The one JSON object in a reply. Cut-off or broken JSON is a problem: it is never guessed at. */
export function readJsonReply(reply: ModelReply, maxDepth: number): { value: JsonObject } | Unreadable {
  if (wasCutOff(reply)) return truncated(reply);
  const text = afterOpenEndedThought(reply.text);
  const found = findCandidates(text);
  if (found.length > MAX_CANDIDATES) return severalValues();
  const candidates = mostProminent(found);
  const [first] = candidates;
  const bare = withoutFence(withoutThoughts(text).trim());
  if (!bare.startsWith('{') && isJson(bare)) return notAnObject();
  if (!first) return bare ? problem('no_json', 'The reply holds no JSON object.', ONE_OBJECT) : empty();

  const fault = candidates.find((candidate) => candidate.fault)?.fault;
  if (fault) return problem('json_decode', describeFault(text, fault), ONE_OBJECT);
  const json = strictText(first);
  if (candidates.some((other) => strictText(other) !== json)) return severalValues();
  if (!json.startsWith('{')) return notAnObject();
  if (first.depth > maxDepth)
    return problem('too_deep', `The JSON nests deeper than ${maxDepth} levels (limits.json_depth).`);
  return { value: jsonOrNothing(json) as JsonObject };
}

/** A reply's prose, without the model's reasoning or a fence around the whole. */
export function readTextReply(reply: ModelReply): { value: string } | Unreadable {
  if (wasCutOff(reply)) return truncated(reply);
  const value = withoutFence(withoutThoughts(reply.text).trim());
  return value ? { value } : empty();
}

export function wasCutOff({ finish_reason: reason }: ModelReply): boolean {
  return reason === 'length' || reason === 'max_tokens' || reason === 'content_filter';
}

/**
 * Some chat templates write the opening tag themselves, so only the closing one arrives.
 * A tag that ends its line cannot be inside a JSON string.
 */
function afterOpenEndedThought(text: string): string {
  const [tag] = text.matchAll(THINK_TAG);
  if (!tag?.[1]) return text;
  const rest = text.slice(tag.index + tag[0].length);
  return /^[ \t]*\r?\n/.test(rest) ? rest : text;
}

function withoutThoughts(text: string): string {
  let kept = '';
  let from: number | undefined = 0;
  for (const { 0: tag, 1: closing, index } of text.matchAll(THINK_TAG)) {
    if (text[index - 1] === '`' && text[index + tag.length] === '`') continue;
    if (from !== undefined) kept = closing ? '' : kept + text.slice(from, index);
    from = closing ? index + tag.length : undefined;
  }
  return from === undefined ? kept : kept + text.slice(from);
}

function withoutFence(text: string): string {
  const [first = '', ...inner] = text.split('\n');
  const fence = /^(`{3,}|~{3,})[\w-]*\s*$/.exec(first)?.[1];
  if (!fence || inner.pop()?.trim() !== fence) return text;
  // With a fence of the same size inside, the first and last lines belong to different blocks.
  return inner.some((line) => line.startsWith(fence)) ? text : inner.join('\n').trim();
}

function findCandidates(text: string): Candidate[] {
  let found: Candidate[] = [];
  let thinking = false;
  LANDMARK.lastIndex = 0;
  for (let match = LANDMARK.exec(text); match; match = LANDMARK.exec(text)) {
    if (match[0].startsWith('<')) {
      if (match[1] && !thinking) found = [];
      thinking = !match[1];
    } else if (!thinking) {
      const candidate = candidateAt(text, match.index);
      if (found.push(candidate) > MAX_CANDIDATES) break;
      LANDMARK.lastIndex = candidate.end;
    }
  }
  return found;
}

function candidateAt(text: string, start: number): Candidate {
  const bracketed = readBracketed(text, start);
  const before =
    start <= NEARBY_CHARS ? `\n${text.slice(0, start)}` : text.slice(start - NEARBY_CHARS, start);
  const after = `${text.slice(bracketed.end, bracketed.end + NEARBY_CHARS)}\n`;
  const fault = firstFault(bracketed) ?? fragmentFault(before, after, start);
  return { ...bracketed, start, fault, prominence: prominenceOf(bracketed, before, after) };
}

/** JSON's punctuation just outside an object shows that it is part of a larger, broken one. */
function fragmentFault(before: string, after: string, offset: number): SyntaxFault | undefined {
  const inside = KEY_BEFORE.test(before) || JSON_AFTER.test(after) || KEY_AFTER.test(after);
  return inside ? { offset, expected: 'one object whose brackets all match' } : undefined;
}

function prominenceOf({ tokens, closed }: Bracketed, before: string, after: string): number {
  if (/```json\s*$/i.test(before)) return 3;
  if (/\n[ \t]*$/.test(before) && (!closed || /^[ \t]*\r?\n/.test(after))) return 2;
  // Braces in a sentence with no quoted key, such as {} or {name: value}, are most likely prose.
  return tokens.some(({ text }) => text.startsWith('"')) ? 1 : 0;
}

function mostProminent(candidates: Candidate[]): Candidate[] {
  const highest = candidates.reduce((best, { prominence }) => Math.max(best, prominence), 0);
  // What follows JSON that broke over several lines may be one of its own parts.
  const broken = candidates.find(({ fault, prominence }) => fault && prominence >= Math.min(highest, 2));
  return broken ? [broken] : candidates.filter(({ prominence }) => prominence === highest);
}

function describeFault(text: string, { offset, expected }: SyntaxFault): string {
  const line = text.slice(0, offset).split('\n').length;
  const found = text.slice(offset, offset + 40).trim();
  const place = found ? `at ${JSON.stringify(found)}` : 'where the reply ends';
  return `The JSON is not valid on line ${line}, ${place}: expected ${expected}.`;
}

function truncated({ finish_reason: reason }: ModelReply): Unreadable {
  return reason === 'content_filter'
    ? problem('truncated_output', "The endpoint's content filter cut the reply off.")
    : problem(
        'truncated_output',
        'The reply was cut off at its token limit (llm.max_reply_tokens).',
        'Send a complete, shorter reply.',
      );
}

function empty(): Unreadable {
  return problem('empty_output', 'The reply is empty, or holds only reasoning.');
}

function severalValues(): Unreadable {
  return problem('json_decode', 'The reply holds several JSON values.', ONE_OBJECT);
}

function notAnObject(): Unreadable {
  return problem('not_an_object', 'The reply is JSON, but not an object.', ONE_OBJECT);
}

function problem(type: string, msg: string, hint?: string): Unreadable {
  return { problems: [{ loc: [], type, msg, ...(hint && { hint }) }] };
}
