import { isList, isObject, type Json, type JsonObject } from '../../values/json.ts';

const MAPS = new Set(['properties', 'patternProperties', '$defs', 'definitions']);
const DATA = new Set(['const', 'enum', 'default', 'examples']);

/** zod overlooks a required field that is not among the `properties` of a declared object. */
export function declareRequired(schema: JsonObject): JsonObject {
  const walked = mapValues(schema, (part, key) => {
    if (DATA.has(key)) return part;
    return MAPS.has(key) && isObject(part) ? mapValues(part, within) : within(part);
  });
  if (!isList(walked.required)) return walked;
  const rest = walked.patternProperties ? {} : (walked.additionalProperties ?? {});
  const declared = isObject(walked.properties) ? walked.properties : {};
  const added = walked.required.flatMap((name) =>
    typeof name === 'string' && !Object.hasOwn(declared, name) ? [[name, rest] as const] : [],
  );
  return { type: 'object', ...walked, properties: { ...declared, ...Object.fromEntries(added) } };
}

function within(part: Json): Json {
  if (isList(part)) return part.map(within);
  return isObject(part) ? declareRequired(part) : part;
}

function mapValues(object: JsonObject, change: (part: Json, key: string) => Json): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, part]) => [key, change(part, key)]));
}
