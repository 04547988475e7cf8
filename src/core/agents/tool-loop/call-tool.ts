import type { PlanNode, StepNode } from '../../contracts/plan-tree.ts';
import type { Skill } from '../../contracts/skill.ts';
import { errorFrom, under, type ErrorDetail, type ErrorReport } from '../../errors/fabric-error.ts';
import { suggest } from '../../errors/suggest.ts';
import { checkAgainst } from '../../json-schema/check-against.ts';
import { bindPorts } from '../../plan/binding.ts';
import { inputSource, parseSource } from '../../plan/references.ts';
import type { Outcome } from '../../runtime/effects.ts';
import { evaluate, orFailure } from '../../runtime/formula.ts';
import type { Execution } from '../../runtime/graph.ts';
import { failed, finished, handlesOf, refsOf, type NodeOutcome, type Values } from '../../runtime/outcome.ts';
import { refusalOf } from '../../runtime/person.ts';
import { perform, type Place } from '../../runtime/place.ts';
import { Resolver, within, withName, type Scope } from '../../runtime/scope.ts';
import { isObject, mapValues, own, type JsonObject } from '../../values/json.ts';
import { countCall } from './count-call.ts';
import { fillArguments, type Shown } from './fill-arguments.ts';
import { AGENT_PARAMETERS, portsKeyOf, type AnyTool } from './offer.ts';

/** Where a model's calls run. */
export interface Calling extends Shown {
  execute: Execution['execute'];
  scope: Scope;
  /** The user's own words, whose numbers a call may use. */
  question: string;
}

export interface ToolUse {
  /** The name that its result is cited by. */
  id: string;
  tool: AnyTool;
  args: JsonObject;
  place: Place;
}

/** A call that has passed its checks. */
interface Prepared {
  node: PlanNode;
  scope: Scope;
  /** As the person who approves it should see them. */
  args: JsonObject;
}

/** Nobody is asked to approve a call that could not run. */
export function callTool(use: ToolUse, calling: Calling): Promise<NodeOutcome> {
  const { tool, place } = use;
  const { path } = place.frame;
  return orFailure(path, async () => {
    const prepared = await prepare(use, calling);
    if ('error' in prepared) return failed(path, prepared.error);
    const { node, scope, args } = prepared.value;
    const shown = tool.shown ? await evaluate(tool.shown, new Resolver(scope), place) : args;
    const refusal =
      (tool.approval && (await refusalOf(place, tool.name, shown))) || (await countCall(place, node));
    if (refusal) return failed(path, refusal);
    place.run.emit({ type: 'tool_called', path, tool: tool.name, args });
    return calling.execute(node, scope, place);
  });
}

async function prepare(use: ToolUse, calling: Calling): Promise<Outcome<Prepared>> {
  const { id, tool, place } = use;
  const { scope } = calling;
  if ('component' in tool) return prepareStep(place.run.spec.skills[tool.component]!, use, calling);

  const { args, uses } = fillArguments(use.args, calling);
  const problems = checkAgainst('node' in tool ? tool.parameters : AGENT_PARAMETERS, args);
  if (problems.length > 0) return { error: badArguments(problems) };
  if ('agent' in tool) {
    const node = { kind: 'agent', id, agent: tool.agent, instruction: { value: args.instruction! } } as const;
    return { value: { node, scope, args } };
  }
  const input = finished(place.frame.path, args, { basis: 'quoted', uses });
  return { value: { node: tool.node, scope: withName(scope, 'input', input), args } };
}

/** Checked as a step of a model's plan is, but against the real outputs of earlier calls. */
async function prepareStep(
  skill: Skill,
  { id, args, place }: ToolUse,
  calling: Calling,
): Promise<Outcome<Prepared>> {
  const { earlier, question } = calling;
  const { inputs } = calling.scope;
  const key = portsKeyOf(skill);
  const { [key]: given, ...params } = args;
  const stated = (given ?? {}) as Record<string, string>;
  if (!isObject(stated) || Object.values(stated).some((source) => typeof source !== 'string')) {
    const msg = 'Bind each port to "$inputs.<name>" or "<call>.<port>". Data can never be written out.';
    return { error: badArguments([{ loc: [key], type: 'dict_type', msg }]) };
  }

  const scope = within(calling.scope, earlier);
  const bound = bindPorts(skill.inputs, stated, handlesOf(inputs));
  const fed = Object.entries(bound).filter(([, source]) => 'step' in (parseSource(source) ?? {}));
  const outputs = new Resolver({ inputs, nodes: earlier }).bind(
    Object.fromEntries(fed.map(([, source]) => [source, source])),
  );
  const ports = mapValues(bound, (source) => (own(outputs, source) ? inputSource(source) : source));
  const checked = await perform(place, 'check', {
    plan: { objective: '', steps: [{ id: 'this_call', component: skill.name, params, inputs: ports }] },
    inputs: refsOf({ ...inputs, ...outputs }),
    model_written: true,
    question,
    earlier: [...earlier.keys()],
  });
  if ('error' in checked) return checked;
  const problems = [
    ...checked.value.map(inArguments),
    ...under([key], unknownOutputs(fed, outputs, earlier)),
  ];
  if (problems.length > 0) return { error: badArguments(problems) };
  const node: StepNode = {
    kind: 'step',
    id,
    component: skill.name,
    params,
    inputs: bound,
    model_written: true,
  };
  return { value: { node, scope, args } };
}

/** The check knows earlier calls only by name. */
function* unknownOutputs(
  fed: readonly [port: string, source: string][],
  outputs: Values,
  earlier: Calling['earlier'],
): Iterable<ErrorDetail> {
  for (const [port, source] of fed) {
    const id = source.split('.')[0]!;
    const call = earlier.get(id);
    if (!call || own(outputs, source)) continue;
    const offered = [...Object.keys(call.outputs), 'result'].map((name) => `${id}.${name}`);
    yield {
      loc: [port],
      type: 'unknown_output',
      msg: `There is no output "${source}".`,
      hint: suggest(source, offered),
    };
  }
}

function inArguments(problem: ErrorDetail): ErrorDetail {
  const loc = problem.loc.slice(2);
  return { ...problem, loc: loc[0] === 'params' ? loc.slice(1) : loc };
}

function badArguments(problems: readonly ErrorDetail[]): ErrorReport {
  return errorFrom('params', problems, 'The arguments are not valid.').toJSON();
}
