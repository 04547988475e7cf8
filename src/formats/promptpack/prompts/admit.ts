import { z } from 'zod';
import { errorFrom, type ErrorDetail } from '../../../core/errors/fabric-error.ts';
import { nearNames, suggest } from '../../../core/errors/suggest.ts';
import { validate } from '../../../core/errors/validate.ts';
import { own, type Json, type JsonObject } from '../../../core/values/json.ts';
import type { Pack } from '../schema.ts';
import { checkMedia } from './media.ts';
import { admitVariables, type UsedPrompt } from './variables.ts';

const text = z.string();

const PAYLOAD = z.strictObject({
  message: text.default(''),
  variables: z.record(text, z.custom<Json>()).default({}),
  media: z
    .array(z.object({ name: text, file: text, mime_type: text, bytes: z.number(), data: text }))
    .optional(),
});

/** The payload as the prompts read it. Text alone is the message. Throws all that is wrong with it. */
export function admitPayload(
  pack: Pack,
  used: readonly UsedPrompt[],
  given: Json,
  hasComponents: boolean,
): Json {
  const summary = `The pack "${pack.id}" cannot run on what it was given.`;
  const { value, problems } = validate(
    PAYLOAD,
    typeof given === 'string' ? { message: given } : (given ?? {}),
  );
  if (!value) throw errorFrom('usage', problems, summary);
  const { message, media } = value;
  const { variables, problems: unfit } = admitVariables(used, value.variables);
  const misspelt = misspeltAmong(pack, used, variables);
  const meant = new Set<unknown>(misspelt.flatMap(({ near }) => near));
  problems.push(
    ...misspelt.map(asProblem),
    ...unfit.filter(({ loc }) => !meant.has(loc[1])),
    ...checkMedia(used, media ?? [], hasComponents),
  );
  if (problems.length > 0) throw errorFrom('usage', problems, summary);
  return { message, variables, ...(media && { media }) };
}

type Misspelt = { name: string; near: string[] };

/** A host may give more than a pack reads, but a slip must not leave a variable at its default in silence. */
function misspeltAmong(pack: Pack, used: readonly UsedPrompt[], given: JsonObject): Misspelt[] {
  const declared = Object.values(pack.prompts).flatMap(({ variables }) => variables);
  const known = new Set([
    ...declared.flatMap(({ name, binding }) => [name, binding?.kind]),
    ...used.flatMap(({ parts }) => parts.flatMap((part) => (typeof part === 'string' ? [] : part[0]))),
  ]);
  const unset = used
    .flatMap(({ prompt }) => prompt.variables.map(({ name }) => name))
    .filter((name) => own(given, name) === undefined);
  return Object.keys(given)
    .filter((name) => !known.has(name))
    .map((name) => ({ name, near: nearNames(name, new Set(unset)) }))
    .filter(({ near }) => near.length > 0);
}

function asProblem({ name, near }: Misspelt): ErrorDetail {
  const msg = `The pack has no variable "${name}".`;
  return { loc: ['variables', name], type: 'extra_forbidden', msg, hint: suggest(name, near) };
}
