import { FabricError, under, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import { suggest } from '../../core/errors/suggest.ts';
import { checkCondition } from '../../core/expressions/condition.ts';
import type { Json, Key } from '../../core/values/json.ts';
import type { Findings } from '../format.ts';
import { readCheck } from './condition.ts';
import { faultOf, keysOf, pathsIn, wholePath } from './references.ts';
import type { Chart } from './schema.ts';
import { stepsOf, templatesOf, type PlacedStep } from './steps.ts';

const CRITERIA = ['availability', 'round_robin', 'expertise', 'best'];

/** The path of the workflow's output. */
export function outputPath({ workflow: { output = 'finalResult', steps } }: Chart): string {
  const path = wholePath(output) ?? output.trim();
  return path.replace(/^finalResult(?:\.result)?(?=$|[.[])/, `step_${steps.length - 1}_result`);
}

export function checkWorkflow(chart: Chart): Findings {
  const findings: Findings = { problems: [], warnings: [] };
  for (const placed of stepsOf(chart)) checkStep(chart, placed, findings);
  const top = chart.workflow.steps.length;
  findings.warnings.push(...checkPath(chart, outputPath(chart), top, ['workflow', 'output']));
  return findings;
}

function checkStep(chart: Chart, { step, loc, top }: PlacedStep, { problems, warnings }: Findings): void {
  const checkPaths = (template: Json, at?: Key[]): void => {
    for (const found of pathsIn(template))
      warnings.push(...checkPath(chart, found.path, top, at ?? [...loc, ...found.loc]));
  };
  checkPaths(templatesOf(step));
  if (step.type === 'select' && step.criteria !== undefined && !CRITERIA.includes(step.criteria)) {
    const msg = `"${step.criteria}" is no criterion, so the first instance is selected.`;
    warnings.push({
      loc: [...loc, 'criteria'],
      type: 'literal_error',
      msg,
      hint: suggest(step.criteria, CRITERIA),
    });
  }
  if (step.type !== 'condition') return;
  const at = [...loc, 'check'];
  try {
    const { when, operands } = readCheck(String(step.check));
    problems.push(...under(at, checkCondition(when)));
    for (const { template } of operands.values()) checkPaths(template, at);
  } catch (error) {
    if (!FabricError.is(error)) throw error;
    problems.push(...under(at, error.details));
  }
}

function* checkPath({ workflow }: Chart, path: string, top: number, loc: Key[]): Iterable<ErrorDetail> {
  const [variable = '', field] = keysOf(path);
  const fault = faultOf(path, top);
  const inputs = Object.keys(workflow.input);
  if (fault === 'forward') {
    const msg = `${variable} has no value at this point, so \${${path}} is empty.`;
    const hint = 'Top-level steps count from 0, and a step sees only those before its own.';
    yield { loc, type: 'forward_reference', msg, hint };
  } else if (fault) {
    const steps = Array.from({ length: top }, (_, index) => `step_${index}_result`);
    const hint = suggest(variable, ['input', ...inputs.map((name) => `input.${name}`), ...steps]);
    yield {
      loc,
      type: 'unknown_reference',
      msg: `There is no "${variable}", so \${${path}} is empty.`,
      hint,
    };
  } else if (variable === 'input' && field !== undefined && inputs.length > 0 && !inputs.includes(field)) {
    const msg = `The workflow declares no input "${field}".`;
    yield { loc, type: 'unknown_input', msg, hint: suggest(field, inputs) };
  }
}
