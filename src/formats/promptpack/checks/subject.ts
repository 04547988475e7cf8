import { isList, isObject, type Json } from '../../../core/values/json.ts';

export type ToolCall = { tool: string; args: Json; result: Json };

/** What a check looks at. */
export type Subject = {
  /** The reply, the user's message for an input validator, or all of a session's replies. */
  text: string;
  /** What the user said. */
  message: string;
  calls: ToolCall[];
};

/** Reads a turn's `{ reply, calls }`, a list of turns or of `{ role, content }`, or any other value as the text. */
export function subjectOf(value: Json, message: Json = null): Subject {
  const turns = (isSession(value) ? value : [value]).map(turnOf);
  const said = joined(turns.map((turn) => turn.message));
  return {
    text: joined(turns.map(({ text }) => text)),
    message: said || textOf(message),
    calls: turns.flatMap(({ calls }) => calls),
  };
}

export function textOf(value: Json | undefined): string {
  if (value === null || value === undefined) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function isSession(value: Json): value is readonly Json[] {
  return isList(value) && value.every((one) => isObject(one) && ('reply' in one || 'role' in one));
}

function turnOf(value: Json): Subject {
  if (isObject(value) && 'reply' in value && isList(value.calls))
    return { text: textOf(value.reply), message: textOf(value.message), calls: value.calls as ToolCall[] };
  if (isObject(value) && value.role === 'user')
    return { text: '', message: textOf(value.content), calls: [] };
  const isReply = isObject(value) && value.role === 'assistant';
  return { text: textOf(isReply ? value.content : value), message: '', calls: [] };
}

function joined(texts: readonly string[]): string {
  return texts.filter(Boolean).join('\n\n');
}
