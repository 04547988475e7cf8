import { FabricError, type ErrorDetail } from '../errors/fabric-error.ts';
import type { Json, JsonObject } from '../values/json.ts';
import { RecentMap } from '../values/recent-map.ts';
import { Interpreter } from './apply-schema.ts';
import { partsOf, type Keywords, type Schema, type TypeName } from './keywords.ts';
import { readSchema } from './read-schema.ts';
import { typesOf } from './scalars.ts';

const SPEAKS_OF: [TypeName, RegExp][] = [
  ['object', /^(?:required|properties|propertyNames|dependen\w+|\w+Properties)$/],
  ['array', /^(?:items|contains|\w+Items)$/],
  ['string', /^(?:pattern|format|m(?:in|ax)Length|enum|const)$/],
  ['number', /^(?:multipleOf|m(?:in|ax)imum|exclusiveM(?:in|ax)imum)$/],
];

const MAX_SCHEMAS_KEPT = 200;
const byText = new RecentMap<string, JsonObject>(MAX_SCHEMAS_KEPT);
const standIns = new WeakMap<JsonObject, JsonObject>();

/** All that is wrong with `value`. A schema from a file must have passed `lintSchema`. */
export function checkAgainst(given: JsonObject, value: Json): ErrorDetail[] {
  const schema = standInFor(given);
  const reading = readSchema(schema);
  if (reading.faults.length > 0)
    throw new FabricError('spec', 'The JSON Schema cannot be used.', reading.faults);
  return new Interpreter(reading).apply(schema, value).problems;
}

/** Each run has its own copy of a workflow's schemas. One stands for all the copies, so that it is read once. */
function standInFor(schema: JsonObject): JsonObject {
  if (!standIns.has(schema)) {
    const text = JSON.stringify(schema);
    if (!byText.has(text)) byText.set(text, JSON.parse(text) as JsonObject);
    standIns.set(schema, byText.get(text)!);
  }
  return standIns.get(schema)!;
}

/** Why a schema from a file cannot be used, with the places in it. */
export function lintSchema(schema: JsonObject): ErrorDetail[] {
  const { faults, unbounded } = readSchema(schema);
  return [...faults, ...unbounded];
}

/** The types that a schema names or, where it names none, that its keywords are about. */
export function typesMeant(schema: JsonObject): TypeName[] {
  const { targets } = readSchema(schema);
  const parts = new Set<Schema | undefined>([schema]);
  const types: TypeName[] = [];
  for (const part of parts) {
    if (typeof part !== 'object') continue;
    types.push(...(part.type ? typesOf(part) : typesSpokenOf(part)));
    if (part.type) continue;
    parts.add(targets.get(part));
    for (const [, inner] of partsOf(part, ['allOf', 'anyOf', 'oneOf', 'then', 'else'])) parts.add(inner);
  }
  return [...new Set(types)];
}

function typesSpokenOf(part: Keywords): TypeName[] {
  const keys = Object.keys(part);
  return SPEAKS_OF.filter(([, keyword]) => keys.some((key) => keyword.test(key))).map(([type]) => type);
}
