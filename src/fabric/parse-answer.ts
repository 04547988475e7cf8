import type { Question } from '../core/contracts/run.ts';
import type { Json } from '../core/values/json.ts';
import { jsonOrText } from '../core/values/json-or-text.ts';
import { misfitsOf } from './answers.ts';

const YES = /^(y|yes|true)$/i;
const NO = /^(n|no|false)$/i;

/** Reads a typed answer as JSON, as text, or as yes or no: the first that the question accepts. */
export function parseAnswer(text: string, question: Question): Json {
  const value = jsonOrText(text);
  const readings = [value, text, ...(YES.test(text) ? [true] : []), ...(NO.test(text) ? [false] : [])];
  const index = readings.findIndex((reading) => misfitsOf(question, reading).length === 0);
  return index < 0 ? value : readings[index]!;
}
