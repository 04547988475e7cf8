import type { Formula } from '../../../core/contracts/formula.ts';
import type { PlanNode } from '../../../core/contracts/plan-tree.ts';
import type { JsonObject } from '../../../core/values/json.ts';
import { observe, turnEvals } from '../checks/lower.ts';
import type { PackLowering } from '../lowering.ts';
import { MESSAGE } from '../prompts/render.ts';
import { toolName, toolNode } from '../prompts/tools.ts';
import { lowerTurn } from '../prompts/turn.ts';
import type { AgentStep, PromptStep, Step, ToolStep } from '../schema.ts';
import { lowerBranch } from './branch.ts';
import { TURN } from './functions.ts';
import { fromTemplate, nodeId, outputOf, sourceOf } from './outputs.ts';
import { pathsIn } from './references.ts';
import { loadSchema } from './schemas.ts';

const OBSERVED = 'step';

export interface Composing {
  lowering: PackLowering;
  variables: Formula | undefined;
  /** The steps that have ended when this one starts. */
  earlier: readonly Step[];
  /** The fields that other steps read in each step's output. */
  fieldsRead: ReadonlyMap<Step, ReadonlySet<string>>;
}

/** A model's step gives `{reply, calls}`, a tool's its result, and a parallel one its branches' results by id. */
export function lowerStep(step: Step, composing: Composing): PlanNode {
  const attempts = step.modifiers.retry?.max_attempts ?? 1;
  const work = { ...lowerWork(step, composing), ...(attempts > 1 && { on_error: { attempts } }) };
  // A model's whole turn is scored, since an eval may read its calls.
  const subject = isModelStep(step) ? `{{${OBSERVED}.result}}` : outputOf(step, [OBSERVED]);
  const evals = observe(composing.lowering, evalsAfter(step, composing), { fill: subject });
  if (evals.length === 0) return work;
  return { kind: 'sequence', id: work.id, nodes: [{ ...work, id: OBSERVED }, ...evals] };
}

function isModelStep(step: Step): step is PromptStep | AgentStep {
  return step.kind === 'prompt' || step.kind === 'agent';
}

/** An eval scores a step once: in its turn, unless the step's output may be a tool's result and not the reply. */
function evalsAfter(step: Step, { lowering }: Composing): readonly string[] {
  const named = step.modifiers.eval;
  if (!isModelStep(step) || (step.kind === 'agent' && step.termination.tool_called !== undefined))
    return named;
  const scored = turnEvals(lowering, lowering.pack.prompts[step.prompt_task]!);
  return named.filter((name) => !scored.some(({ id }) => id === name));
}

function lowerWork(step: Step, composing: Composing): PlanNode {
  switch (step.kind) {
    case 'prompt':
    case 'agent':
      return lowerModelStep(step, composing);
    case 'tool':
      return lowerToolStep(step, composing);
    case 'branch':
      return lowerBranch(step, composing.earlier);
    case 'parallel':
      return {
        kind: 'graph',
        id: nodeId(step),
        nodes: step.branches.map((one) => lowerStep(one, composing)),
      };
  }
}

function lowerToolStep(step: ToolStep, { lowering, earlier }: Composing): PlanNode {
  const { formula, names } = fromTemplate(earlier, step.args);
  const node = toolNode(lowering, step.tool, { id: nodeId(step), args: formula });
  // A component holds what a model had a part in to a model's limits, such as on paths.
  const isModelWritten = node.kind === 'step' && isFromModel(step, earlier, lowering.isDelegated);
  return { ...node, with: names, ...(isModelWritten && { model_written: true }) };
}

function isFromModel(start: Step, earlier: readonly Step[], isDelegated: boolean): boolean {
  const reached = new Set([start]);
  for (const step of reached) {
    if (isModelStep(step)) return true;
    if (step.kind === 'parallel') for (const branch of step.branches) reached.add(branch);
    const paths = step.kind === 'tool' ? pathsIn(step.args) : [];
    if (isDelegated && paths.some((path) => path.split('.')[0] === 'input')) return true;
    for (const source of paths.flatMap((path) => sourceOf(earlier, path) ?? [])) reached.add(source.step);
  }
  return false;
}

function lowerModelStep(step: PromptStep | AgentStep, composing: Composing): PlanNode {
  const { lowering, variables, earlier } = composing;
  const { formula: message, names } = fromTemplate(earlier, step.input ?? '${input}');
  const { output, check } = replyShape(step, composing);
  const { max_steps: maxRounds, tool_called: tool } = step.kind === 'agent' ? step.termination : {};
  const isSettledAfter = tool !== undefined || check !== undefined;
  const turn = lowerTurn(lowering, step.prompt_task, {
    id: isSettledAfter ? TURN : nodeId(step),
    message,
    tools: step.kind === 'agent' ? (step.tools ?? []) : [],
    ...(variables && { variables }),
    ...(output && { output }),
    ...(maxRounds !== undefined && { maxRounds }),
    ...(tool !== undefined && { stopOn: [tool], scoredLater: step.modifiers.eval }),
  });
  if (!isSettledAfter) {
    // The names in one `with` cannot read each other, and a template's message reads `names`.
    return turn.with?.[MESSAGE] && Object.keys(names).length > 0
      ? { kind: 'sequence', id: turn.id, with: names, nodes: [{ ...turn, id: TURN }] }
      : { ...turn, with: { ...names, ...turn.with } };
  }
  const given = { ...(tool !== undefined && { tool: toolName(tool) }), ...(check && { check }) };
  const settle: PlanNode = {
    kind: 'value',
    id: 'reply',
    value: { call: 'promptpack.step_reply', with: given },
  };
  return { kind: 'sequence', id: nodeId(step), with: names, nodes: [turn, settle] };
}

/** A model can be asked, and asked again, only for an object. Any other schema is checked afterwards. */
function replyShape(
  step: PromptStep | AgentStep,
  { lowering, fieldsRead }: Composing,
): { output?: JsonObject; check?: JsonObject } {
  const file = step.output_schema;
  const { schema } = file === undefined ? {} : loadSchema(lowering.host.folder, file);
  if (schema) {
    const isForObject = [schema.type ?? 'object'].flat().includes('object');
    return isForObject ? { output: schema } : { check: { schema, file: file! } };
  }
  const fields = [...(fieldsRead.get(step) ?? [])];
  if (file === undefined && fields.length === 0) return {};
  // The fields are named to the model but not required, since a predicate may test whether one exists.
  return { output: { type: 'object', properties: Object.fromEntries(fields.map((field) => [field, {}])) } };
}
