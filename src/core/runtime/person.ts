import type { Question } from '../contracts/run.ts';
import { FabricError, type ErrorReport } from '../errors/fabric-error.ts';
import { valueAt, type Json, type JsonObject } from '../values/json.ts';
import type { Outcome } from './effects.ts';
import type { Place } from './place.ts';

const APPROVAL: JsonObject = {
  anyOf: [
    { type: 'boolean' },
    {
      type: 'object',
      properties: { approved: { type: 'boolean' }, reason: { type: 'string' } },
      required: ['approved'],
    },
  ],
};

/** Rejects, and so pauses the run, until the question has an answer. */
export async function askPerson(
  { run, frame, interrupts }: Place,
  question: Question,
): Promise<Outcome<Json>> {
  const path = frame.effect('person');
  frame.pending = { path, ...question };
  const answered = await run.port.perform({ path, kind: 'answer', request: question }, interrupts);
  frame.pending = undefined;
  return answered;
}

/** Why a tool may not be called, if a person says so. */
export async function refusalOf(place: Place, tool: string, args: Json): Promise<ErrorReport | undefined> {
  const text = `May the tool "${tool}" be called?`;
  const answered = await askPerson(place, {
    kind: 'approval',
    text,
    schema: APPROVAL,
    details: { tool, args },
  });
  if ('error' in answered) return answered.error;
  if (answered.value === true || valueAt(answered.value, ['approved']) === true) return undefined;
  const reason = valueAt(answered.value, ['reason']);
  const msg = `A person refused the call to "${tool}"${typeof reason === 'string' ? `: ${reason}` : '.'}`;
  return FabricError.of('execution', { type: 'not_approved', msg }).toJSON();
}
