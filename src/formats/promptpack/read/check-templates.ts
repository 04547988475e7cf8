import type { ErrorDetail } from '../../../core/errors/fabric-error.ts';
import { nearNames, suggest } from '../../../core/errors/suggest.ts';
import { cyclesAmong } from './cycles.ts';
import type { Declared } from './declared.ts';
import { mustName, type Place } from './place.ts';

const PLACEHOLDER = /\{\{([^{}]*)\}\}/g;

/** What a workflow or a composition gives to a template. */
const SUPPLIED = ['workflow_context', 'input'];

interface Use {
  place: Place;
  root: string;
  field: string | undefined;
}

function usesIn(place: Place): Use[] {
  const paths = new Set([...(place.text ?? '').matchAll(PLACEHOLDER)].map(([, path]) => path!.trim()));
  return [...paths].map((path) => {
    const [root, field] = path.split(/[.[]/);
    return { place, root: root!, field };
  });
}

function templatesOf(prompt: Place): Place[] {
  const overrides = prompt.at('model_overrides').fields().flatMap((override) => override.fields());
  return [prompt.at('system_template'), ...overrides];
}

function allUses(pack: Place): Use[] {
  return [...pack.at('prompts').fields().flatMap(templatesOf), ...pack.at('fragments').fields()].flatMap(usesIn);
}

function fragmentOf({ root, field }: Use): string | undefined {
  return root === 'fragments' ? field : undefined;
}

export function* checkFragments(pack: Place, declared: Declared): Iterable<ErrorDetail> {
  for (const use of allUses(pack)) {
    const name = fragmentOf(use);
    if (name !== undefined) yield* mustName(use.place, 'fragment', declared.fragments, name);
  }
  const includes = pack
    .at('fragments')
    .fields()
    .map((fragment) => [fragment.key, usesIn(fragment).flatMap((use) => fragmentOf(use) ?? [])] as const);
  for (const cycle of cyclesAmong(new Map(includes))) {
    yield pack.at('fragments', cycle[0]!).finding('fragment_cycle', `A fragment includes itself: ${cycle.join(' → ')}.`);
  }
}

/** These only warn: the caller may give any variable, and an artifact with no value renders as empty. */
export function* reviewTemplates(pack: Place): Iterable<ErrorDetail> {
  const states = pack.at('workflow', 'states').fields();
  const artifacts = states.flatMap((state) => state.at('artifacts').fields().map(({ key }) => key));
  for (const { place, root, field } of allUses(pack)) {
    if (root === 'artifacts' && field !== undefined) yield* mustName(place, 'artifact', artifacts, field);
  }
  for (const prompt of pack.at('prompts').fields()) yield* findUndeclared(pack, prompt);
}

function* findUndeclared(pack: Place, prompt: Place): Iterable<ErrorDetail> {
  const variables = prompt.at('variables').items().flatMap((variable) => variable.at('name').text ?? []);
  const known = new Set([...variables, ...SUPPLIED, 'fragments', 'artifacts']);
  const included = new Set<string>();
  const uses = templatesOf(prompt).flatMap(usesIn);
  for (const use of uses) {
    const fragment = fragmentOf(use);
    if (fragment !== undefined && !included.has(fragment)) {
      included.add(fragment);
      uses.push(...usesIn(pack.at('fragments', fragment)));
    }
    if (known.has(use.root)) continue;
    known.add(use.root);
    const near = nearNames(use.root, variables);
    yield use.place.finding(
      'undeclared_variable',
      `The prompt ${JSON.stringify(prompt.key)} uses ${JSON.stringify(use.root)}, but declares no such variable.`,
      suggest(use.root, near) ?? 'Declare it under "variables", or give it to every run.',
    );
  }
}
