import type { Json, JsonObject } from '../../../core/values/json.ts';
import type { Happened } from './machine.ts';

/** What a pause asks of the caller: a message if there are no events, and otherwise either. */
export type Awaited = { state: string; events: string[] };

const MESSAGE = { type: 'string', minLength: 1 };
const SAYS = { type: 'object', properties: { message: MESSAGE }, required: ['message'] };
const CLOSED = { additionalProperties: false };

/** Where there are events, bare text must be one, so that a misspelt event never passes for a message. */
export function answerSchema({ events }: Awaited): JsonObject {
  if (events.length === 0) return { anyOf: [MESSAGE, { ...SAYS, ...CLOSED }] };
  const event = { type: 'string', enum: events };
  const properties = { event, context: { type: 'string' }, message: MESSAGE };
  const fires = { type: 'object', properties, required: ['event'] };
  // A wrong answer is told of the first of these that is of its type.
  return { anyOf: [{ ...fires, ...CLOSED }, event, { ...SAYS, ...CLOSED }] };
}

export function questionFor({ state, events }: Awaited, reply: string): string {
  if (events.length === 0) return reply || `The state "${state}" waits for your message.`;
  const request = `The state "${state}" waits for an event (${events.join(', ')}), or for {"message": "…"}.`;
  return reply ? `${reply}\n\n${request}` : request;
}

export function readAnswer(answer: Json, { events }: Awaited): Partial<Happened> {
  if (typeof answer !== 'string') return answer as Partial<Happened>;
  return events.length > 0 ? { event: answer } : { message: answer };
}
