import type { ToolFunction } from '../../../core/contracts/program.ts';
import { under, type ErrorDetail } from '../../../core/errors/fabric-error.ts';
import { nearNames } from '../../../core/errors/suggest.ts';
import { validate } from '../../../core/errors/validate.ts';
import { own, type JsonObject } from '../../../core/values/json.ts';
import type { HostCode } from '../../format.ts';
import type { Eval, Validator } from '../schema.ts';
import { BUILT_IN } from './built-in.ts';
import { DIRECTION, readParams } from './check-type.ts';
import { WHEN } from './sampling.ts';
import { METRIC } from './scores.ts';
import type { CheckSpec, EvalSpec } from './specs.ts';
import { THRESHOLD, TRIGGER } from './specs.ts';

/** With any fault there is no `value`, and the check cannot run. A note is about something that is ignored. */
export interface Resolved<Value> {
  value?: (Value & { code?: ToolFunction | undefined }) | undefined;
  faults: ErrorDetail[];
  notes: ErrorDetail[];
}

export function resolveValidator(
  validator: Validator,
  host: HostCode,
): Resolved<{ check: CheckSpec; direction: 'input' | 'output' | 'both' }> {
  const { value, faults, notes } = resolveType(validator, host, 'validators');
  const direction = validate(DIRECTION, validator.params.direction);
  faults.push(...under(['params', 'direction'], direction.problems));
  if (value?.check.by === 'code' && validator.type === 'token_count') {
    const msg = '"token_count" only measures, so it cannot pass or fail a reply.';
    faults.push({ loc: ['type'], type: 'no_verdict', msg, hint: 'Use "max_length" with max_tokens.' });
  }
  return {
    value: value && faults.length === 0 ? { ...value, direction: direction.value! } : undefined,
    faults,
    notes,
  };
}

export function resolveEval(declared: Eval, host: HostCode): Resolved<{ spec: EvalSpec; when: JsonObject }> {
  const { value, faults, notes } = resolveType(declared, host, 'evals');
  const when = validate(WHEN, declared.when ?? {});
  const threshold = validate(THRESHOLD.optional(), declared.threshold);
  const metric = validate(METRIC.optional(), declared.metric);
  faults.push(
    ...under(['trigger'], validate(TRIGGER, declared.trigger).problems),
    ...under(['when'], when.problems),
    ...under(['threshold'], threshold.problems),
  );
  notes.push(...under(['metric'], metric.problems));
  if (!value || faults.length > 0) return { faults, notes };
  const range = declared.metric?.type === 'boolean' ? undefined : declared.metric?.range;
  const spec: EvalSpec = {
    ...value.check,
    id: declared.id,
    ...(range && { range }),
    ...(threshold.value && { threshold: threshold.value }),
    ...(metric.value && { metric: metric.value }),
    ...(declared.message && { message: declared.message }),
  };
  return { value: { spec, when: declared.when ?? {}, code: value.code }, faults, notes };
}

/** The host's own function comes before a built-in type of the same name. */
function resolveType(
  { type, params: given }: Validator | Eval,
  host: HostCode,
  role: 'validators' | 'evals',
): Resolved<{ check: CheckSpec }> {
  const code = own(host[role], type);
  if (code) return { value: { check: { type, by: 'host', params: given }, code }, faults: [], notes: [] };
  const builtIn = own(BUILT_IN, type);
  if (!builtIn) {
    const near = didYouMean(type, [...Object.keys(BUILT_IN), ...Object.keys(host[role])]);
    const hint =
      near ?? `Register a function of that name under "${role}", or export it from the tools module.`;
    const msg = `The type "${type}" is neither built in nor registered.`;
    return { faults: [{ loc: ['type'], type: 'unknown_check_type', msg, hint }], notes: [] };
  }
  const { params, problems, unknown, known } = readParams(builtIn, given);
  const notes = unknown.map((key) => ({
    loc: ['params', key],
    type: 'ignored_param',
    msg: `"${type}" has no param "${key}", so it is ignored.`,
    hint: didYouMean(key, known),
  }));
  const check: CheckSpec | undefined = params && { type, by: 'run' in builtIn ? 'code' : 'model', params };
  return { value: check && { check }, faults: [...under(['params'], problems)], notes };
}

function didYouMean(typed: string, names: string[]): string | undefined {
  const [nearest] = nearNames(typed, names);
  return nearest && `Did you mean "${nearest}"?`;
}
