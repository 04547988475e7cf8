import { isList, isObject, valueAt, type Json, type JsonObject } from '../../core/values/json.ts';
import { argumentsOf, parseJson, textOf } from './wire-values.ts';

const EVENT_END = /\r?\n\r?\n|\r\r/;

interface CallDraft {
  index: Json | undefined;
  id: string;
  name: string;
  arguments: string;
}

export interface AssembledStream {
  /** In the shape of an unstreamed response. */
  body: JsonObject;
  /** False if it stopped early or held an event that could not be read. */
  whole: boolean;
}

export function isEventStream(text: string): boolean {
  return /^\s*(?:data:|event:|id:|retry:|:)/.test(text);
}

/** Puts the server-sent events of a chat completion together. */
export function assembleStream(text: string): AssembledStream {
  const events = eventData(text);
  const done = events.indexOf('[DONE]');
  const parsed = (done < 0 ? events : events.slice(0, done)).map(parseJson);
  const chunks = parsed.filter(isObject);
  const choices = chunks.map((chunk) => valueAt(chunk, ['choices', 0])).filter(isObject);
  const reason = lastOf(choices, 'finish_reason');
  const deltas = choices.map(({ delta }) => delta).filter(isObject);
  const body = {
    model: lastOf(chunks, 'model'),
    choices: choices.length > 0 ? [{ message: messageOf(deltas), finish_reason: reason }] : [],
    usage: lastOf(chunks, 'usage'),
    ...(chunks.some(({ error }) => error) && { error: lastOf(chunks, 'error') }),
  };
  return { body, whole: !parsed.includes(undefined) && (done >= 0 || reason !== null) };
}

/** Takes a stream in pieces that are cut anywhere, and passes on the text of each event once it is whole. */
export function textReader(onText: (text: string) => void): (piece: string) => void {
  let pending = '';
  let tail = '';
  return (piece) => {
    // Only what is new is searched, since one event may be very long.
    const recent = tail + piece;
    tail = recent.slice(-2);
    pending += piece;
    if (!EVENT_END.test(recent)) return;
    const events = pending.split(EVENT_END);
    pending = events.pop()!;
    for (const data of events.flatMap(eventData)) {
      const text = textOf(valueAt(parseJson(data), ['choices', 0, 'delta', 'content']));
      if (text) onText(text);
    }
  };
}

function eventData(text: string): string[] {
  return text
    .replace(/\r\n?/g, '\n')
    .split('\n\n')
    .map((event) => event.split('\n').filter((line) => line.startsWith('data:')))
    .map((lines) =>
      lines
        .map((line) => line.slice('data:'.length))
        .join('\n')
        .trim(),
    )
    .filter(Boolean);
}

function lastOf(objects: JsonObject[], key: string): Json {
  return objects.findLast((object) => object[key])?.[key] ?? null;
}

function messageOf(deltas: JsonObject[]): JsonObject {
  const joined = (key: string): string => deltas.map((delta) => textOf(delta[key])).join('');
  const drafts: CallDraft[] = [];
  for (const { tool_calls: parts } of deltas)
    if (isList(parts)) for (const part of parts.filter(isObject)) addToCall(drafts, part);
  return {
    role: 'assistant',
    content: joined('content'),
    refusal: joined('refusal'),
    reasoning_content: joined('reasoning_content') || joined('reasoning'),
    tool_calls: drafts.map(({ id, index, ...called }) => ({ id, type: 'function', function: called })),
  };
}

function addToCall(drafts: CallDraft[], part: JsonObject): void {
  const id = textOf(part.id);
  const name = textOf(valueAt(part, ['function', 'name']));
  let draft = drafts.findLast((call) => call.index === part.index && (!id || !call.id || call.id === id));
  // With no ids and one index for all, only a new name after finished arguments marks the next call.
  if (draft && !id && name && parseJson(draft.arguments) !== undefined) draft = undefined;
  if (!draft) drafts.push((draft = { index: part.index, id, name: '', arguments: '' }));
  draft.id ||= id;
  if (name !== draft.name) draft.name += name;
  draft.arguments += argumentsOf(part);
}
