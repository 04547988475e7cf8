import type { ErrorDetail } from '../../../core/errors/fabric-error.ts';
import { nearNames, suggest } from '../../../core/errors/suggest.ts';
import { WORKFLOW_VALUES } from '../prompts/render.ts';
import { compileTemplate, type Template } from '../prompts/template.ts';
import type { Declared } from './declared.ts';
import { mustName, type Place } from './place.ts';

/** What the run itself gives to a template. */
const SUPPLIED = ['input', ...WORKFLOW_VALUES];

function templatesOf(prompt: Place): Place[] {
  const overrides = prompt.at('model_overrides').fields();
  return [prompt.at('system_template'), ...overrides.flatMap((override) => override.fields())];
}

function variablesOf(prompt: Place): string[] {
  return prompt
    .at('variables')
    .items()
    .flatMap((variable) => variable.at('name').text ?? []);
}

/** Compiles as a run does, from only those parts of a pack that a template needs, as the rest may be faulty. */
function compile(
  pack: Place,
  template: Place,
  variables: readonly string[],
  emptied = new Set<unknown>(),
): Template {
  const fragments = pack
    .at('fragments')
    .fields()
    .map(({ key, text = '' }): [string, string] => [key, emptied.has(key) ? '' : text]);
  const syntax = pack.at('template_engine', 'syntax').text ?? '{{variable}}';
  return compileTemplate(
    { template_engine: { syntax }, fragments: Object.fromEntries(fragments) },
    { variables: variables.map((name) => ({ name })) },
    template.text ?? '',
    template.loc,
  );
}

export function checkTemplates(pack: Place, declared: Declared): Iterable<ErrorDetail> {
  if (!declared.fragments) return [];
  const prompts = pack.at('prompts').fields();
  const problems = new Map<string, ErrorDetail>();
  // A faulty fragment is reported once, however many templates include it.
  const reported = new Set<unknown>();
  const check = (template: Place, variables: readonly string[]): void => {
    for (const problem of compile(pack, template, variables, reported).problems) {
      problems.set(JSON.stringify(problem), problem);
      if (problem.loc[0] === 'fragments') reported.add(problem.loc[1]);
    }
  };
  for (const prompt of prompts)
    for (const template of templatesOf(prompt)) check(template, variablesOf(prompt));
  const variables = prompts.flatMap(variablesOf);
  for (const fragment of pack.at('fragments').fields()) check(fragment, variables);
  return problems.values();
}

/** These only warn: the caller may give any variable, and an artifact with no value renders as empty. */
export function* reviewTemplates(pack: Place): Iterable<ErrorDetail> {
  const states = pack.at('workflow', 'states').fields();
  const artifacts = states.flatMap((state) =>
    state
      .at('artifacts')
      .fields()
      .map(({ key }) => key),
  );
  for (const prompt of pack.at('prompts').fields()) {
    const variables = variablesOf(prompt);
    for (const template of templatesOf(prompt)) {
      const paths = compile(pack, template, variables).parts.filter((part) => typeof part !== 'string');
      const read = paths.flatMap(([root, name]) =>
        root === 'artifacts' && name !== undefined ? String(name) : [],
      );
      for (const name of new Set(read)) yield* mustName(template, 'artifact', artifacts, name);
      for (const name of new Set(paths.map(([root]) => String(root)))) {
        if (variables.includes(name) || SUPPLIED.includes(name)) continue;
        yield template.finding(
          'undeclared_variable',
          `The template uses ${JSON.stringify(name)}, but its prompt declares no such variable.`,
          suggest(name, nearNames(name, variables)) ??
            'Declare it under "variables", or give it to every run.',
        );
      }
    }
  }
}
