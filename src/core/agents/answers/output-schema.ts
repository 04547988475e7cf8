import type { ModelRequest } from '../../contracts/model.ts';
import type { ErrorDetail } from '../../errors/fabric-error.ts';
import { checkAgainst } from '../../json-schema/check-against.ts';
import type { Json, JsonObject, Key } from '../../values/json.ts';
import { groundFields, type GroundedFields, type Grounds } from './ground-fields.ts';

export function describeSchema(schema: JsonObject, isGrounded: boolean): string {
  const request = `Reply with one JSON object that fits this schema:\n${JSON.stringify(schema)}`;
  return isGrounded && holdsNumbers(schema)
    ? `${request}\nFor a result in a number field, write its reference as a string.`
    : request;
}

/** An endpoint that enforced a number field would leave no way to write a reference in it. */
export function formatFor(name: string, schema: JsonObject, isGrounded: boolean): ModelRequest['json'] {
  return isGrounded && holdsNumbers(schema) ? { name } : { name, schema };
}

/** The reply with its references filled in, if there is `evidence`, and all that is wrong with it. */
export function fitSchema(schema: JsonObject, reply: Json, evidence: Grounds | undefined): GroundedFields {
  const asWritten = checkAgainst(schema, reply);
  if (!evidence) return { value: reply, problems: asWritten, origins: [] };
  const isAt = (loc: readonly Key[]) => (problem: ErrorDetail) => String(problem.loc) === String(loc);
  const { value, problems, origins } = groundFields(reply, evidence, (loc) => asWritten.some(isAt(loc)));
  const misfits = checkAgainst(schema, value).filter(({ loc }) => !problems.some(isAt(loc)));
  return { value, problems: [...misfits, ...problems], origins };
}

function holdsNumbers(schema: JsonObject): boolean {
  return /"(?:number|integer)"(?!:)/.test(JSON.stringify(schema));
}
