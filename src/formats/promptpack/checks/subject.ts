import { isList, isObject, valueAt, type Json, type JsonObject } from '../../../core/values/json.ts';
import { SET_ARTIFACT, TRANSITION } from '../workflow/tools.ts';

export type ToolCall = { tool: string; args: Json; result: Json };

/** What a workflow's turn passes to later states beside its reply. */
type HandedOn = { artifact: string; value: Json } | { context: string };

/** What a check looks at. */
export type Subject = {
  /** The reply, the user's message for an input validator, or all of a session's replies. */
  text: string;
  /** What the user said. */
  message: string;
  calls: ToolCall[];
  /** Absent if there is nothing. */
  handed_on?: HandedOn[];
};

/** Reads a turn's `{ reply, calls }`, a list of turns, or any other value as the text. */
export function subjectOf(value: Json, message: Json = null): Subject {
  const turns = (isSession(value) ? value : [value]).map(turnOf);
  const said = joined(turns.map((turn) => turn.message));
  const handed = turns.flatMap(({ handed_on: some = [] }) => some);
  return {
    text: joined(turns.map(({ text }) => text)),
    message: said || textOf(message),
    calls: turns.flatMap(({ calls }) => calls),
    ...(handed.length > 0 && { handed_on: handed }),
  };
}

export function textOf(value: Json | undefined): string {
  if (value === null || value === undefined) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function isSession(value: Json): value is readonly Json[] {
  return isList(value) && value.length > 0 && value.every(isTurn);
}

function isTurn(value: Json): value is JsonObject {
  return isObject(value) && 'reply' in value && isList(value.calls);
}

function turnOf(value: Json): Subject {
  if (!isTurn(value)) return { text: textOf(value), message: '', calls: [] };
  const calls = value.calls as ToolCall[];
  const handed = [...calls.flatMap(handedOnBy), ...((value.handed_on ?? []) as HandedOn[])];
  return { text: textOf(value.reply), message: textOf(value.message), calls, handed_on: handed };
}

function handedOnBy({ tool, result }: ToolCall): HandedOn[] {
  const field = (name: string): Json => valueAt(result, [name]) ?? null;
  if (tool === SET_ARTIFACT) return [{ artifact: textOf(field('name')), value: field('value') }];
  return tool === TRANSITION && field('context') ? [{ context: textOf(field('context')) }] : [];
}

function joined(texts: readonly string[]): string {
  return texts.filter(Boolean).join('\n\n');
}
