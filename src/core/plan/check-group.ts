import { typesFit } from '../contracts/artifact.ts';
import type { CasesStep, ForEachStep, GroupStep, LoopStep, WrittenStep } from '../contracts/written-step.ts';
import { under, type ErrorDetail } from '../errors/fabric-error.ts';
import { suggest } from '../errors/suggest.ts';
import { firstDifference, isList, mapValues, own, type Json, type Key } from '../values/json.ts';
import type { Expected } from './binding.ts';
import { checkValue, checkWhen } from './check-params.ts';
import { expectSources } from './check-ports.ts';
import { KnownSteps, type Checked, type Checking, type Outputs } from './checking.ts';
import { bodiesOf, modelWrittenInside, startOf } from './groups.ts';
import { paramNameIn, referenceIn } from './references.ts';
import { RESERVED_IDS } from './tree-parts.ts';

/** How the steps inside a group are checked. Both add the steps to `known`, and locate problems from the list. */
export interface Within {
  known: KnownSteps;
  checking: Checking;
  checkList(
    steps: WrittenStep[],
    known: KnownSteps,
    checking: Checking,
    inOrder: boolean,
  ): Promise<ErrorDetail[]>;
}

/** Problems are located from the group. */
export async function checkGroup(step: GroupStep, within: Within): Promise<Checked> {
  if ('sequence' in step) return checkBody(['sequence'], step.sequence, within);
  if ('for_each' in step) return checkForEach(step, within);
  if ('cases' in step) return checkCases(step, within);
  if ('loop' in step) return checkLoop(step, within);
  const { known, checking, checkList } = nested(within);
  const problems = await checkList(step.parallel, known, checking, false);
  const bound = expectSources(step.outputs ?? {}, known, checking);
  return {
    problems: [...under(['parallel'], problems), ...under(['outputs'], bound.problems)],
    outputs: step.unread?.includes('outputs') ? undefined : bound.outputs,
  };
}

function nested(within: Within, names: Iterable<[string, Outputs]> = []): Within {
  return { ...within, known: new KnownSteps([...within.known, ...names], within.known.everyId) };
}

/** Its outputs are those of the last step that finishes, which need not be the last one. */
async function checkBody(loc: Key[], steps: WrittenStep[], within: Within): Promise<Checked & Within> {
  const inner = nested(within);
  const problems = [...under(loc, await inner.checkList(steps, inner.known, inner.checking, true))];
  const certain = steps.findLastIndex(
    (step) =>
      step.when === undefined && step.on_error !== 'continue' && !('cases' in step && !step.otherwise),
  );
  const candidates = steps.slice(Math.max(certain, 0)).map(({ id }) => inner.known.get(id));
  return { ...inner, problems, outputs: anyOf(candidates) };
}

/** What is known of outputs that may come from any one of several steps. */
function anyOf(candidates: readonly Outputs[]): Outputs {
  if (candidates.length === 0 || candidates.includes(undefined)) return undefined;
  const merged = new Map<string, Expected>();
  for (const [port, next] of candidates.flatMap((outputs) => Object.entries(outputs!))) {
    const { type, profile } = merged.get(port) ?? next;
    const isSame = !firstDifference((profile ?? null) as Json, (next.profile ?? null) as Json);
    merged.set(port, type === next.type ? { type, profile: isSame ? profile : undefined } : { type: 'any' });
  }
  return Object.fromEntries(merged);
}

async function checkCases(step: CasesStep, within: Within): Promise<Checked> {
  const problems = step.cases.flatMap(({ when }, index) => [
    ...under(['cases', index, 'when'], checkWhen(when, within.known, within.checking)),
  ]);
  const outputs: Outputs[] = [];
  for (const { loc, steps } of bodiesOf(step)) {
    const body = await checkBody(loc, steps, within);
    problems.push(...body.problems);
    outputs.push(body.outputs);
  }
  return { problems, outputs: step.unread ? undefined : anyOf(outputs) };
}

async function checkForEach(step: ForEachStep, within: Within): Promise<Checked> {
  const { known, checking } = within;
  const { for_each: list, as = 'item' } = step;
  const problems = [
    ...under(['for_each'], [...checkValue(list, known, checking), ...checkIsList(list, checking)]),
  ];
  if (as !== 'item' && (known.has(as) || RESERVED_IDS.includes(as)))
    problems.push({
      loc: ['as'],
      type: 'value_error',
      msg: `The name "${as}" is taken.`,
      hint: 'Choose another.',
    });
  const names = ['item', 'index', as].map((name): [string, Outputs] => [name, {}]);
  const body = await checkBody(['do'], step.do, nested(inside(step, within), names));
  return { problems: [...problems, ...body.problems], outputs: {} };
}

function checkIsList(list: Json, { pipeline }: Checking): ErrorDetail[] {
  const name = paramNameIn(list);
  const declared = name === undefined ? undefined : own(pipeline?.skill.params ?? {}, name)?.type;
  const fits =
    name === undefined ? isList(list) || referenceIn(list) : !declared || [declared].flat().includes('array');
  if (fits) return [];
  const hint = 'Write a list, a "{{step.result.path}}" or a "$params.<name>" of type array.';
  return [{ loc: [], type: 'list_type', msg: `${JSON.stringify(list)} is not a list.`, hint }];
}

async function checkLoop(step: LoopStep, within: Within): Promise<Checked> {
  const { known, checking } = within;
  const start = startOf(step);
  const first = expectSources(start.outputs, known, checking);
  const names: [string, Outputs][] = [
    ['previous', step.unread?.includes('start') ? undefined : first.outputs],
    ['index', {}],
  ];
  const body = await checkBody(['loop'], step.loop, nested(inside(step, within), names));
  const problems = [
    ...under(['start', 'result'], checkValue(start.result, known, checking)),
    ...under(['start'], [...first.problems, ...checkCarried(first.outputs, body.outputs)]),
    ...body.problems,
    ...under(['until'], step.until === undefined ? [] : checkWhen(step.until, body.known, checking)),
  ];
  const carried = Object.entries(first.outputs);
  // The body was checked for its first iteration, which speaks for later ones only if the columns stay.
  const isSteady = carried.every(([port, before]) => staysAlike(before, own(body.outputs ?? {}, port)));
  const outputs = isSteady ? body.outputs : body.outputs && mapValues(body.outputs, ({ type }) => ({ type }));
  return { problems, outputs };
}

function staysAlike({ profile: before }: Expected, after: Expected | undefined): boolean {
  const names = (profile: Expected['profile']): string =>
    JSON.stringify(profile?.columns?.map((c) => c.name));
  return names(before) === names(after?.profile) && (after?.profile?.rows ?? 0) <= (before?.rows ?? Infinity);
}

function* checkCarried(first: Record<string, Expected>, next: Outputs): Iterable<ErrorDetail> {
  for (const [port, { type }] of Object.entries(next ? first : {})) {
    const given = own(next!, port)?.type;
    if (given === undefined) {
      const msg = `The loop's last step has no output "${port}" for the next iteration.`;
      const hint = suggest(port, [...Object.keys(next!), 'result']);
      yield { loc: [port], type: 'unknown_output', msg, hint };
    } else if (!typesFit(given, type) && !typesFit(type, given)) {
      const msg = `"${port}" starts as ${type}, but the loop's last step gives ${given}.`;
      yield { loc: [port], type: 'type_mismatch', msg };
    }
  }
}

function inside(step: ForEachStep | LoopStep, within: Within): Within {
  const isModelWritten = modelWrittenInside(step, within.checking.isModelWritten);
  return { ...within, checking: { ...within.checking, isModelWritten } };
}
