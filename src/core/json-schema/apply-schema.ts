import type { ErrorDetail } from '../errors/fabric-error.ts';
import { show, wrongOption } from '../errors/validate.ts';
import { isList, isObject, own, type Json, type Key } from '../values/json.ts';
import { listMisfits, objectMisfits, type Visit } from './containers.ts';
import type { Keywords, Schema, TypeName } from './keywords.ts';
import type { Reading } from './read-schema.ts';
import { misfit, numberMisfits, optionsMissed, textMisfits, typeMisfit, typeOf, typesOf } from './scalars.ts';

interface Verdict {
  problems: ErrorDetail[];
  evaluated?: Set<Key>;
  /** The types that would do, if the value has none of them. */
  wanted?: TypeName[];
}

/** Interprets a schema that has been read without faults. */
export class Interpreter {
  private readonly reading: Reading;
  // The branches of a recursive schema would otherwise take time exponential in the value's depth.
  private readonly referred = new Map<Schema, Map<Json, Verdict>>();

  constructor(reading: Reading) {
    this.reading = reading;
  }

  apply(schema: Schema, value: Json): Verdict {
    if (schema === true) return { problems: [] };
    if (schema === false) return { problems: [misfit('value_error', 'nothing here', value)] };
    const options = optionsMissed(schema, value);
    if (options) return unlisted(options, value);
    const types = typesOf(schema);
    if (typeMisfit(types, value)) return ofWrongType(types, value);

    const verdicts = [...this.inPlace(schema, value)];
    const mistyped = verdicts.find(({ wanted }) => wanted);
    if (mistyped) return mistyped;
    const evaluated = new Set<Key>();
    for (const verdict of verdicts) for (const key of verdict.evaluated ?? []) evaluated.add(key);
    const check: Visit['check'] = (part, inner) => this.apply(part, inner).problems;
    const problems = [...ownMisfits(schema, value, { reading: this.reading, evaluated, check })];
    for (const verdict of verdicts) for (const problem of verdict.problems) problems.push(problem);
    return { problems: distinct(problems), evaluated };
  }

  private *inPlace(schema: Keywords, value: Json): Iterable<Verdict> {
    const apply = (part: Schema): Verdict => this.apply(part, value);
    if (schema.$ref !== undefined) yield this.applyOnce(this.reading.targets.get(schema)!, value);
    yield* [...(schema.allOf ?? []), ...dependents(schema, value)].map(apply);
    if (schema.anyOf) yield* chosen(schema.anyOf.map(apply), value);
    if (schema.oneOf) {
      const verdicts = chosen(schema.oneOf.map(apply), value);
      yield* verdicts;
      if (verdicts.length > 1) yield refusal('a value that fits only one of the choices', value);
    }
    if (schema.not !== undefined && fits(apply(schema.not)))
      yield refusal(`a value that does not fit ${show(schema.not)}`, value);
    if (schema.if !== undefined) {
      const condition = apply(schema.if);
      yield* fits(condition) ? [condition, apply(schema.then ?? true)] : [apply(schema.else ?? true)];
    }
  }

  private applyOnce(schema: Schema, value: Json): Verdict {
    const known = this.referred.get(schema) ?? new Map<Json, Verdict>();
    this.referred.set(schema, known);
    if (!known.has(value)) known.set(value, this.apply(schema, value));
    return known.get(value)!;
  }
}

function ownMisfits(schema: Keywords, value: Json, visit: Visit): Iterable<ErrorDetail> {
  if (typeof value === 'number') return numberMisfits(schema, value);
  if (typeof value === 'string') return textMisfits(schema, value, visit.reading);
  if (isList(value)) return listMisfits(schema, value, visit);
  return isObject(value) ? objectMisfits(schema, value, visit) : [];
}

function dependents({ dependentSchemas, dependencies }: Keywords, value: Json): Schema[] {
  if (!isObject(value) || !(dependentSchemas ?? dependencies)) return [];
  return [...Object.entries(dependentSchemas ?? {}), ...Object.entries(dependencies ?? {})]
    .filter(([key, part]) => own(value, key) !== undefined && !Array.isArray(part))
    .map(([, part]) => part as Schema);
}

/** The choices that fit, else the one that was most likely meant: of the right type, and with the right tag. */
function chosen(verdicts: Verdict[], value: Json): Verdict[] {
  if (verdicts.some(fits)) return verdicts.filter(fits);
  const near = verdicts.filter(({ wanted }) => !wanted);
  const nearest = withRightTag(near) ?? near[0];
  const listing = verdicts.find(({ problems }) => problems[0]?.type === 'literal_error');
  const types = verdicts.flatMap(({ wanted = [] }) => wanted);
  return [nearest ?? listing ?? ofWrongType(types, value)];
}

/** Where the first choice wants another value at some key, the choice that takes this one. */
function withRightTag(choices: Verdict[]): Verdict | undefined {
  const tag = choices[0]?.problems.find(({ type }) => type === 'literal_error')?.loc[0];
  if (tag === undefined) return undefined;
  return choices.find(
    ({ evaluated, problems }) => evaluated?.has(tag) && problems.every(({ loc }) => loc[0] !== tag),
  );
}

function fits({ problems }: Verdict): boolean {
  return problems.length === 0;
}

function ofWrongType(wanted: TypeName[], value: Json): Verdict {
  return { problems: [typeMisfit(wanted, value)!], wanted };
}

function unlisted(options: Json[], value: Json): Verdict {
  const problems = [{ loc: [], ...wrongOption(options, value) }];
  const wanted = options.map(typeOf);
  return wanted.includes(typeOf(value)) ? { problems } : { problems, wanted };
}

function refusal(wanted: string, value: Json): Verdict {
  return { problems: [misfit('value_error', wanted, value)] };
}

function distinct(problems: ErrorDetail[]): ErrorDetail[] {
  if (problems.length < 2) return problems;
  return [...new Map(problems.map((one) => [JSON.stringify([one.loc, one.msg]), one])).values()];
}
