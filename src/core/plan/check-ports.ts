import { typesFit } from '../contracts/artifact.ts';
import type { PlanStep } from '../contracts/plan.ts';
import type { Port, Skill } from '../contracts/skill.ts';
import type { ErrorDetail } from '../errors/fabric-error.ts';
import { nearNames, suggest } from '../errors/suggest.ts';
import { mapValues, own } from '../values/json.ts';
import { bindPorts, fittingInputs, type Expected } from './binding.ts';
import type { Checking, KnownSteps } from './checking.ts';
import { inputSource, parseSource } from './references.ts';

type Problem = Omit<ErrorDetail, 'loc'>;

const UNKNOWN: Expected = { type: 'any' };

export function unknownStep(id: string, steps: KnownSteps): Problem {
  if (steps.everyId.has(id)) {
    const hint = 'A step sees the steps before it and around it. Outside a group, refer to the group.';
    return { type: 'unknown_reference', msg: `The step "${id}" cannot be seen from here.`, hint };
  }
  return { type: 'unknown_reference', msg: `There is no step "${id}".`, hint: suggest(id, steps.keys()) };
}

/** What a `$inputs.<name>` or `<step>.<port>` will hold. */
function expectSource(text: string, steps: KnownSteps, { inputs }: Checking): Expected | Problem {
  const source = parseSource(text);
  if (!source) {
    const given = Object.keys(inputs).map(inputSource);
    const ports = [...steps].flatMap(([id, outputs]) => Object.keys(outputs ?? {}).map((p) => `${id}.${p}`));
    const msg = `${JSON.stringify(text)} is neither "$inputs.<name>" nor "<step>.<port>".`;
    return { type: 'value_error', msg, hint: suggest(text, [...given, ...ports]) };
  }
  if ('input' in source) {
    return (
      own(inputs, source.input) ?? {
        type: 'unknown_input',
        msg: `There is no input "${source.input}".`,
        hint: suggest(source.input, Object.keys(inputs)) ?? 'The run has no inputs.',
      }
    );
  }
  if (!steps.has(source.step)) return unknownStep(source.step, steps);
  const outputs = steps.get(source.step);
  if (!outputs) return UNKNOWN;
  if (source.port === 'result') return { type: 'json' };
  const output = own(outputs, source.port);
  if (output) return output;
  const msg = `The step "${source.step}" has no output "${source.port}".`;
  const isUncarried = source.step === 'previous' && Object.keys(outputs).length === 0;
  const hint = isUncarried
    ? `Give the loop its first value, as in "start: {${source.port}: $inputs.${source.port}}".`
    : suggest(source.port, [...Object.keys(outputs), 'result']);
  return { type: 'unknown_output', msg, hint };
}

/** What each of several named sources will hold. Problems are located by those names. */
export function expectSources(
  sources: Readonly<Record<string, string>>,
  steps: KnownSteps,
  checking: Checking,
): { problems: ErrorDetail[]; outputs: Record<string, Expected> } {
  const problems: ErrorDetail[] = [];
  const outputs = mapValues(sources, (text, name) => {
    const found = expectSource(text, steps, checking);
    if (isProblem(found)) problems.push({ loc: [name], ...found });
    return isProblem(found) ? UNKNOWN : found;
  });
  return { problems, outputs };
}

function isProblem(found: Expected | Problem): found is Problem {
  return 'msg' in found;
}

/** Binds a step's ports and says what each will hold. Problems are located from the step. */
export function checkPorts(
  step: PlanStep,
  skill: Skill | undefined,
  steps: KnownSteps,
  checking: Checking,
): { problems: ErrorDetail[]; inputs: Record<string, Expected> } {
  const problems: ErrorDetail[] = [];
  const inputs: Record<string, Expected> = {};
  const ports = skill?.inputs ?? {};
  const bound = bindPorts(ports, step.inputs ?? {}, checking.inputs);
  const explained = new Set<string>();

  for (const [name, text] of Object.entries(bound)) {
    const loc = ['inputs', name];
    const port = own(ports, name);
    if (isAbsentPipelineInput(text, checking)) continue;
    explained.add(name);
    const found = expectSource(text, steps, checking);
    if (isProblem(found)) problems.push({ loc, ...found });
    if (skill && !port) {
      const names = Object.keys(ports);
      const msg = `"${skill.name}" has no input port "${name}".`;
      problems.push({ loc, type: 'unknown_port', msg, hint: suggest(name, names) ?? 'It takes no inputs.' });
      for (const meant of names.length === 1 ? names : nearNames(name, names)) explained.add(meant);
    } else if (port && !isProblem(found) && !typesFit(found.type, port.type)) {
      const msg = `The port "${name}" takes ${port.type}, but ${text} is ${found.type}.`;
      problems.push({ loc, type: 'type_mismatch', msg, hint: bindingHint(port, steps, checking) });
    } else if (port) inputs[name] = isProblem(found) ? UNKNOWN : found;
  }
  for (const [name, port] of Object.entries(ports)) {
    if (!port.required || explained.has(name)) continue;
    const msg = `Nothing is bound to the port "${name}" (${port.type}).`;
    problems.push({
      loc: ['inputs', name],
      type: 'port_unbound',
      msg,
      hint: bindingHint(port, steps, checking),
    });
  }
  return { problems, inputs };
}

/** A pipeline's optional input that its caller left out binds nothing. */
function isAbsentPipelineInput(text: string, { inputs, pipeline }: Checking): boolean {
  const source = parseSource(text);
  if (!pipeline || !source || !('input' in source)) return false;
  return own(pipeline.skill.inputs, source.input) !== undefined && !own(inputs, source.input);
}

function bindingHint(port: Port, steps: KnownSteps, { inputs }: Checking): string {
  const fromSteps = [...steps].flatMap(([id, outputs]) =>
    fittingInputs(outputs ?? {}, port.type).map((name) => `${id}.${name}`),
  );
  const sources = [...fittingInputs(inputs, port.type).map(inputSource), ...fromSteps];
  if (sources.length === 0) return `No input or earlier step gives ${port.type}.`;
  return `Bind it to ${sources.map((source) => `"${source}"`).join(' or ')}.`;
}
