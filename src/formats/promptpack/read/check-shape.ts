import { under, type ErrorDetail } from '../../../core/errors/fabric-error.ts';
import { validate } from '../../../core/errors/validate.ts';
import { isList, isObject, own, valueAt, type Json, type Key } from '../../../core/values/json.ts';
import type { Findings } from '../../format.ts';
import type { Pack } from '../schema.ts';
import { inlineSkillShape, packShape, pathSkillShape } from './pack-shape.ts';
import { Place } from './place.ts';
import { IDENTIFIER } from './shape-parts.ts';

const MAX_DEPTH = 100;

/** Fields of later versions, and what Heddle does in their place. */
const NEWER_FIELDS: readonly [path: RegExp, instead: string][] = [
  [/^requires$/, "The fabric's own models are used."],
  [/^(prompts\/[^/]*|compositions\/.*\/(steps|branches)\/\d+)\/provider$/, "The fabric's own model is used."],
  [/^workflow\/states\/[^/]*\/control$/, '"orchestration" decides who moves the workflow on.'],
  [/^(metadata\/governance|tools\/[^/]*\/action_scope)$/, 'It changes no behaviour.'],
  [/(^|\/)extensions$/, 'It changes no behaviour.'],
];

/** Checks a document against the format's grammar. `pack` is there if nothing is wrong. */
export function checkShape(value: Json): Findings & { pack?: Pack } {
  const root = new Place(value);
  const unreadable = [...findUnreadable(root)];
  if (unreadable.length > 0) return { problems: unreadable, warnings: [] };

  const first = validate(packShape, value);
  const newer = first.problems.filter(({ type, loc }) => type === 'extra_forbidden' && insteadOf(loc));
  const known = newer.reduce((rest, { loc }) => without(rest, loc), value);
  const { value: pack, problems } = newer.length > 0 ? validate(packShape, known) : first;
  const governance = root.at('metadata', 'governance');
  const ignored = [
    ...newer.map(({ loc }) => root.at(...loc)),
    ...(governance.value === undefined ? [] : [governance]),
    ...(pack ? droppedFrom(new Place(known), pack as Json) : []),
  ];
  const names = [...checkToolNames(root)];
  const found = {
    problems: [...withSkillsReworded(root, problems), ...names.filter(({ type }) => type !== 'tool_name')],
    warnings: [...ignored.map(warnIgnored), ...names.filter(({ type }) => type === 'tool_name')],
  };
  return pack && found.problems.length === 0 ? { ...found, pack } : found;
}

/** zod would drop a `__proto__` key in silence, and overflow the stack on deep nesting. */
function* findUnreadable(place: Place): Iterable<ErrorDetail> {
  if (place.key === '__proto__') yield place.finding('reserved_name', 'The name "__proto__" is reserved.');
  else if (place.loc.length > MAX_DEPTH)
    yield place.finding('too_deep', `Nest at most ${MAX_DEPTH} levels deep.`);
  else for (const part of [...place.fields(), ...place.items()]) yield* findUnreadable(part);
}

function insteadOf(loc: readonly Key[]): string | undefined {
  const path = loc.map((key) => String(key).replaceAll('/', '_')).join('/');
  return NEWER_FIELDS.find(([pattern]) => pattern.test(path))?.[1];
}

function without(value: Json, [key, ...rest]: readonly Key[]): Json {
  if (isList(value)) return value.map((item, index) => (index === key ? without(item, rest) : item));
  if (!isObject(value)) return value;
  const entries = Object.entries(value).filter(([name]) => name !== key || rest.length > 0);
  return Object.fromEntries(entries.map(([name, item]) => [name, name === key ? without(item, rest) : item]));
}

/** The keys that the format allows, as it does any key of a step, but that mean nothing to Heddle. */
function* droppedFrom(given: Place, parsed: Json | undefined): Iterable<Place> {
  for (const item of given.items()) yield* droppedFrom(item, valueAt(parsed, [item.key]));
  if (!isObject(parsed)) return;
  for (const field of given.fields()) {
    const kept = own(parsed, field.key);
    if (kept === undefined) yield field;
    else yield* droppedFrom(field, kept);
  }
}

function warnIgnored(place: Place): ErrorDetail {
  const key = JSON.stringify(place.key);
  const instead = insteadOf(place.loc);
  return instead
    ? place.finding('newer_field', `${key} is newer than PromptPack 1.5, and is ignored.`, instead)
    : place.finding('ignored_key', `Heddle does not act on ${key} here.`);
}

/** Published packs write titles such as "Web Search" here. That is harmless, as the key names the tool. */
function* checkToolNames(pack: Place): Iterable<ErrorDetail> {
  for (const tool of pack.at('tools').fields()) {
    const name = tool.at('name');
    if (name.text === undefined || IDENTIFIER.test(name.text)) continue;
    const shown = JSON.stringify(name.text);
    yield IDENTIFIER.test(name.text.replaceAll(' ', ''))
      ? name.finding(
          'tool_name',
          `${shown} has a space.`,
          `The tool goes by its key, ${JSON.stringify(tool.key)}.`,
        )
      : name.finding(
          'string_pattern_mismatch',
          `Expected a name of letters, digits and "_", but got ${shown}.`,
        );
  }
}

/** A skill has two forms that are objects. Its problems are those of the form that the author meant. */
function withSkillsReworded(pack: Place, problems: readonly ErrorDetail[]): ErrorDetail[] {
  const skills = pack
    .at('skills')
    .items()
    .filter(({ value }) => isObject(value));
  const others = problems.filter(
    ({ loc }) => loc[0] !== 'skills' || !skills.some((skill) => skill.loc[1] === loc[1]),
  );
  const reworded = skills.flatMap((skill) => {
    const inline =
      skill.at('path').value === undefined && skill.fields().some(({ key }) => key in inlineSkillShape.shape);
    return [
      ...under(
        skill.loc,
        validate<unknown>(inline ? inlineSkillShape : pathSkillShape, skill.value).problems,
      ),
    ];
  });
  return [...others, ...reworded];
}
