import type { Skill } from '../../core/contracts/skill.ts';
import type { ErrorDetail } from '../../core/errors/fabric-error.ts';
import { defined } from '../../core/values/defined.ts';
import { isObject, mapValues, own, type JsonObject } from '../../core/values/json.ts';
import { checkParamSpecs } from './check-params.ts';
import { checkPromptOutputs, checkTemplate, findIdlePlaceholders } from './check-prompt.ts';
import { checkFolderName, markDerived, pythonOnly, readFields, type Fields } from './fields.ts';
import type { SpecFile } from './frontmatter.ts';
import { readSteps } from './pipelines.ts';
import { guidanceOf, splitBody, textOf, type Body } from './sections.ts';
import { componentSchema, pipelineSchema, type CommonFields } from './skill-schema.ts';
import type { Findings } from './spec-text.ts';

/** What a SKILL.md says by itself. Its references and a pipeline's output types are added later. */
export interface ParsedSkill extends Findings {
  /** With problems, as much as could be read. */
  skill?: Skill;
  disabled?: boolean;
}

/** What a skill takes from where it lies. */
export interface SkillPlace {
  folder: string;
  domain: string;
}

interface Source {
  data: JsonObject;
  body: Body;
  place: SkillPlace;
}

export function parseSkill({ data, body: text, bodyLine }: SpecFile, place: SkillPlace): ParsedSkill {
  const body = splitBody(text, bodyLine);
  const isPipeline = data.kind === 'pipeline' || (data.kind !== 'component' && Object.hasOwn(data, 'steps'));
  const parsed = (isPipeline ? parsePipeline : parseComponent)({ data, body, place });
  const legacy = data.llm ? [pythonOnly(['llm'])] : [];
  return { ...parsed, warnings: [...legacy, ...body.warnings, ...parsed.warnings] };
}

function parsePipeline(source: Source): ParsedSkill {
  const read = readFields(pipelineSchema, source.data);
  const { outputs: bindings = {}, expose_as_component: exposed = true, on_failure } = read.fields;
  const { problems: malformed, ...steps } = readSteps(source.data);
  const problems = [...checkCommon(read, source.place), ...malformed, ...checkOutputNames(bindings)];
  if (!read.fields.kind && !read.unread.has('kind')) {
    const msg = 'Only a pipeline has steps.';
    problems.push({ loc: ['steps'], type: 'extra_forbidden', msg, hint: 'Add "kind: pipeline".' });
  }
  const skill: Skill = {
    ...baseOf(read, source),
    outputs: {},
    runtime: 'pipeline',
    ...steps,
    ...(on_failure && { on_failure }),
    bindings,
    exposed,
  };
  return { skill, disabled: read.fields.enabled === false, problems, warnings: [] };
}

function parseComponent(source: Source): ParsedSkill {
  const { data, body, place } = source;
  const read = readFields(componentSchema, data);
  const { runtime, outputs = {}, reads = false, prompt, enabled } = read.fields;
  const base = { ...baseOf(read, source), outputs };
  const problems = [...checkCommon(read, place), ...checkOutputNames(outputs)];
  const parsed = { disabled: enabled === false, problems, warnings: [] };
  if (read.unread.has('runtime') || read.unread.has('kind')) return parsed;
  if (runtime !== 'prompt') {
    if (!prompt) return { ...parsed, skill: { ...base, runtime: 'code', reads } };
    const msg = 'Only a prompt skill has prompt settings.';
    problems.push({ loc: ['prompt'], type: 'invalid_spec', msg, hint: 'Add "runtime: prompt".' });
    return parsed;
  }
  const names = (key: 'params' | 'inputs'): string[] | undefined => {
    const declared = own(data, key);
    return isObject(declared) ? Object.keys(declared) : read.unread.has(key) ? undefined : [];
  };
  problems.push(...checkPromptOutputs(outputs));
  problems.push(...checkTemplate(body, { params: names('params'), inputs: names('inputs') }));
  if (reads) problems.push({ loc: ['reads'], type: 'invalid_spec', msg: 'Only a code skill can read.' });
  const settings = { grounding: true, ...prompt, template: textOf(body, 'instructions') };
  const skill: Skill = { ...base, runtime: 'prompt', prompt: settings };
  return { ...parsed, skill, warnings: [...findIdlePlaceholders(body)] };
}

function baseOf(
  { fields, unread }: Fields<CommonFields>,
  { body, place }: Source,
): Omit<Skill, 'runtime' | 'outputs'> {
  const inputs = fields.inputs ?? {};
  return defined({
    name: fields.name ?? place.folder,
    version: fields.version ?? '0.0.0',
    description: fields.description ?? '',
    title: fields.title ?? body.title ?? place.folder,
    domain: fields.domain ?? place.domain,
    category: fields.category ?? 'other',
    tags: fields.tags ?? [],
    params: fields.params ?? {},
    // Constraints name params, so they cannot be judged without them.
    inputs: unread.has('params') ? mapValues(inputs, (port) => ({ ...port, constraints: {} })) : inputs,
    guidance: guidanceOf(body),
    answer: textOf(body, 'answer') || undefined,
    references: [],
  });
}

function* checkCommon({ fields, problems }: Fields<CommonFields>, place: SkillPlace): Iterable<ErrorDetail> {
  yield* problems.map(markDerived);
  yield* checkFolderName(fields.name, place.folder);
  yield* checkParamSpecs(fields.params ?? {}, ['params']);
}

function* checkOutputNames(outputs: object): Iterable<ErrorDetail> {
  if (!Object.hasOwn(outputs, 'result')) return;
  const msg = 'Every skill already has the output "result".';
  yield { loc: ['outputs', 'result'], type: 'value_error', msg, hint: 'Remove it, or give it another name.' };
}
