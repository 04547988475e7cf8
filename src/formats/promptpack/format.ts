import { errorFrom } from '../../core/errors/fabric-error.ts';
import { isObject, valueAt, type Json } from '../../core/values/json.ts';
import type { Findings, Format, FormatHost, FormatOptions } from '../format.ts';
import { checkJudges } from './checks/check.ts';
import { checkSchemas } from './compositions/schemas.ts';
import { reviewTerminations } from './compositions/terminations.ts';
import { functions } from './functions.ts';
import { checkBindings, lowerPack } from './lower.ts';
import { readPack } from './read/read-pack.ts';

/** Any one of these marks a pack, so that a pack which lacks the others is told so. */
const MARKS = [['prompts'], ['template_engine'], ['compositions'], ['workflow', 'states']];

export const promptPack: Format = {
  name: 'promptpack',
  recognises: (value) => isObject(value) && MARKS.some((keys) => valueAt(value, keys) !== undefined),
  functions,
  check,
  lower(value, host, options) {
    const { pack, problems } = readPack(value);
    if (!pack) throw errorFrom('spec', problems, 'The pack has faults.');
    return lowerPack(pack, host, options);
  },
};

function check(value: Json, host: FormatHost, options?: FormatOptions): Findings {
  const { pack, ...read } = readPack(value);
  if (!pack) return read;
  const parts = [read, checkJudges(pack, host), checkSchemas(pack, host.folder)];
  const problems = parts.flatMap((part) => part.problems);
  const warnings = [...parts.flatMap((part) => part.warnings), ...reviewTerminations(pack)];
  if (problems.length > 0) return { problems, warnings };

  // A trial lowering meets some of the same things again.
  const told = new Set(warnings.map(({ loc, msg }) => JSON.stringify([loc, msg])));
  const unbound = checkBindings(pack, host, options).filter(
    ({ loc, msg }) => !told.has(JSON.stringify([loc, msg])),
  );
  return { problems, warnings: [...warnings, ...unbound] };
}
