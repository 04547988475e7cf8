import { isList, isObject, type Json, type JsonObject } from '../../values/json.ts';

const MAPS = new Set(['properties', 'patternProperties', '$defs', 'definitions']);
const DATA = new Set(['const', 'enum', 'default', 'examples']);
const TYPES = ['object', 'array', 'string', 'number', 'boolean', 'null'];
const NEEDS_TYPE =
  /^(?:required|properties|additionalProperties|items|multipleOf|m(?:in|ax)(?:imum|Length|Items)|exclusiveM(?:in|ax)imum)$/;

/** zod overlooks keywords without a `type`, bounds without `items`, and required fields without `properties`. */
export function declareRequired(schema: JsonObject): JsonObject {
  const walked = mapValues(withImplied(schema), (part, key) => {
    if (DATA.has(key)) return part;
    return MAPS.has(key) && isObject(part) ? mapValues(part, within) : within(part);
  });
  if (!isList(walked.required)) return walked;
  const rest = walked.patternProperties ? {} : (walked.additionalProperties ?? {});
  const declared = isObject(walked.properties) ? walked.properties : {};
  const added = walked.required.flatMap((name) =>
    typeof name === 'string' && !Object.hasOwn(declared, name) ? [[name, rest] as const] : [],
  );
  return { ...walked, properties: { ...declared, ...Object.fromEntries(added) } };
}

function withImplied(schema: JsonObject): JsonObject {
  const keys = Object.keys(schema);
  return {
    ...(keys.some((key) => NEEDS_TYPE.test(key)) && { type: TYPES }),
    ...((keys.includes('minItems') || keys.includes('maxItems')) && !schema.prefixItems && { items: {} }),
    ...schema,
  };
}

function within(part: Json): Json {
  if (isList(part)) return part.map(within);
  return isObject(part) ? declareRequired(part) : part;
}

function mapValues(object: JsonObject, change: (part: Json, key: string) => Json): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, part]) => [key, change(part, key)]));
}
