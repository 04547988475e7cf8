import { FabricError, under, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import { nearNames, suggest } from '../../core/errors/suggest.ts';
import { checkCondition } from '../../core/expressions/condition.ts';
import { leaves, type Json, type Key } from '../../core/values/json.ts';
import type { Findings } from '../format.ts';
import { readCheck } from './condition.ts';
import { barePath, faultOf, keysOf, pathsIn, stepNumber, wholePath } from './references.ts';
import type { Chart, Step } from './schema.ts';
import { stepsOf, templatesOf, type PlacedStep } from './steps.ts';

const CRITERIA = ['availability', 'round_robin', 'expertise', 'best'];
const DECISION_FIELDS = [
  ...['approved', 'verdict', 'feedback', 'confidence', 'confidence_source', 'text', 'content', 'summary'],
  ...['result', 'role', 'instance', 'agent', 'agentId', 'threadId', 'task', 'warnings'],
];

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
  warnings.push(...checkBarePaths(templatesOf(step), loc));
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
  } else if (field !== undefined) {
    const step = workflow.steps[stepNumber(variable) ?? -1];
    const hint = step && hintForField(step, field);
    if (hint) yield { loc, type: 'unknown_field', msg: `${variable} has no field "${field}".`, hint };
  }
}

/** Nothing if the step's result may have the field. A reply in JSON may have any, so only a near miss is told. */
function hintForField({ type }: Step, field: string): string | undefined {
  if (type === 'parallel' || type === 'sequential')
    return /^(?:\d+|length)$/.test(field) ? undefined : `It is a list. Name an item, as in .0.${field}.`;
  if (type === 'select') return field === 'length' ? undefined : "It is an instance's name.";
  if ((type !== 'review' && type !== 'approve') || DECISION_FIELDS.includes(field)) return undefined;
  return nearNames(field, DECISION_FIELDS).length > 0 ? suggest(field, DECISION_FIELDS) : undefined;
}

function* checkBarePaths(templates: Json, at: Key[]): Iterable<ErrorDetail> {
  for (const [loc, text] of leaves(templates)) {
    const path = typeof text === 'string' ? barePath(text) : undefined;
    if (path === undefined) continue;
    const msg = `"${path}" is sent as that very text, and not as its value.`;
    yield { loc: [...at, ...loc], type: 'bare_reference', msg, hint: `Write \${${path}}.` };
  }
}
