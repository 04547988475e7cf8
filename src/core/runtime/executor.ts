import type { AgentNode, ModelNode, PlanNode, StepNode } from '../contracts/plan-tree.ts';
import { FabricError, type ErrorReport } from '../errors/fabric-error.ts';
import { awaitedBy } from '../plan/tree-parts.ts';
import { RESULT_LOST } from './calls.ts';
import { runBranch } from './branch.ts';
import { holds, orFailure, variableOf } from './formula.ts';
import { leftBehind, rollBack, runGraph, type Execution } from './graph.ts';
import { runLoop } from './loop.ts';
import { runMap } from './map.ts';
import { runHeldBack } from './hold-back.ts';
import { runAsk, runTool, runValue } from './leaves.ts';
import { isFault, isFinished, type NodeOutcome, type Values } from './outcome.ts';
import { perform, type Place } from './place.ts';
import { componentOf, isLeaf, recordStep } from './record-step.ts';
import { findNode, Resolver, withName, type Scope } from './scope.ts';
import { runSequence } from './sequence.ts';

/** A timer overflows at about 25 days, and then fires at once. */
const MAX_BACKOFF_MS = 86_400_000;

export interface Call extends Execution {
  inputs: Values;
}

/** How skills, agents and models are run. The executor itself knows only order, conditions and error policy. */
export interface Runners {
  step(node: StepNode, call: Call): Promise<NodeOutcome>;
  agent(node: AgentNode, call: Call): Promise<NodeOutcome>;
  model(node: ModelNode, call: Call): Promise<NodeOutcome>;
}

/** Runs a node at `place`, once its dependencies have ended. A failure is an outcome. */
export async function execute(
  node: PlanNode,
  scope: Scope,
  place: Place,
  runners: Runners,
): Promise<NodeOutcome> {
  const { path } = place.frame;
  const resolver = new Resolver(scope);
  const start = node.when || node.with ? prepareAndBegin : begin;
  const outcome =
    skipForDependencies(node, scope, path) ??
    (await orFailure(path, () => start(node, resolver, place, runners)));
  if (isLeaf(node)) {
    // A pipeline is one step to its caller, whatever ran inside it.
    outcome.members = undefined;
    recordStep(node, outcome, resolver, place);
  }

  if (!isFinished(outcome)) {
    const isLetPass = node.on_error?.continue === true && outcome.status === 'failed';
    if (isLetPass && !outcome.tolerated) letPass(node, outcome.error!, place);
    const ended = { ...outcome, tolerated: isLetPass || (outcome.tolerated ?? false) };
    return isLetPass ? leftBehind(ended, place) : ended;
  }
  if (!node.compensate) return outcome;
  const done = withName(withName(resolver.scope, node.id, outcome), 'input', outcome);
  const undo = (): Promise<void> => compensate(node.compensate!, done, place, runners);
  return { ...outcome, undo: [...(outcome.undo ?? []), undo] };
}

async function prepareAndBegin(
  node: PlanNode,
  resolver: Resolver,
  place: Place,
  runners: Runners,
): Promise<NodeOutcome> {
  const { scope } = resolver;
  if (node.when && !(await holds(node.when, resolver, place)))
    return { status: 'skipped', path: place.frame.path };
  for (const [name, formula] of Object.entries(node.with ?? {}))
    resolver.scope = withName(resolver.scope, name, await variableOf(formula, scope, place));
  return begin(node, resolver, place, runners);
}

function begin(node: PlanNode, resolver: Resolver, place: Place, runners: Runners): Promise<NodeOutcome> {
  if (isLeaf(node))
    place.run.emit({ type: 'step_started', path: place.frame.path, component: componentOf(node) });
  const hasPolicy = node.on_error?.attempts !== undefined || node.timeout_ms !== undefined;
  return (hasPolicy ? attempt : dispatch)(node, resolver, place, runners);
}

function letPass(node: PlanNode, error: ErrorReport, { frame }: Place): void {
  // A run that ran out of budget must not look complete.
  if (error.category === 'budget' && !node.on_error?.optional) frame.errors.push(error);
  else frame.warnings.push(`${frame.path} failed, and the work went on: ${error.message}`);
}

async function compensate(node: PlanNode, scope: Scope, place: Place, runners: Runners): Promise<void> {
  const { run, frame } = place;
  const steps = frame.all().flatMap(({ step }) => step ?? []);
  // What stopped the work must not stop its undoing.
  const undoing = { run, frame: frame.child(node.id), interrupts: { stops: [], undoing: true } };
  const undone = await execute(node, scope, undoing, runners);
  if (!isFinished(undone) && undone.error) frame.errors.push(notUndone(frame.path, undone.error));
  if (!isFinished(undone)) return;
  frame.forgetCalls();
  for (const step of steps) if (step.basis) step.status = 'rolled_back';
}

function notUndone(path: string, { message, details }: ErrorReport): ErrorReport {
  const causes = new Set([message, ...details.map(({ msg }) => msg)]);
  const msg = `${path} was not undone, since its compensation failed: ${[...causes].join(' ')}`;
  const hint = 'Undo it by other means.';
  return FabricError.of('execution', { loc: [path], type: 'compensation_failed', msg, hint }).toJSON();
}

function skipForDependencies(node: PlanNode, scope: Scope, path: string): NodeOutcome | undefined {
  if (!node.depends_on && !node.sees) return undefined;
  const broken = awaitedBy(node).find((id) => {
    const outcome = findNode(scope, id);
    return !outcome || isFault(outcome);
  });
  if (broken !== undefined) {
    const msg = `It depends on "${broken}", which did not finish.`;
    return {
      status: 'skipped',
      path,
      error: FabricError.of('execution', { type: 'upstream_failed', msg }).toJSON(),
    };
  }
  const needs = node.depends_on ?? [];
  const skipped = needs.filter((id) => findNode(scope, id)?.status === 'skipped').length;
  const enough = skipped === 0 || (node.join === 'any' && skipped < needs.length);
  return enough ? undefined : { status: 'skipped', path };
}

async function attempt(
  node: PlanNode,
  resolver: Resolver,
  place: Place,
  runners: Runners,
): Promise<NodeOutcome> {
  const { attempts = 1, backoff_ms: backoff = 0 } = node.on_error ?? {};
  for (let count = 1, wait = backoff; ; count++, wait = Math.min(wait * 2, MAX_BACKOFF_MS)) {
    const timed = node.timeout_ms === undefined ? place : await withTimeout(place, node.timeout_ms);
    const outcome = await orFailure(place.frame.path, () => dispatch(node, resolver, timed, runners));
    if (outcome.status !== 'failed' || count >= attempts || isFinal(outcome.error)) return outcome;
    if (wait > 0 && 'error' in (await perform(place, 'sleep', { ms: wait }))) return outcome;
    // The next attempt does it all again, so what this one finished would otherwise stand twice.
    await rollBack(outcome.undo ?? []);
    place.frame.startAgain();
  }
}

function isFinal(error: ErrorReport | undefined): boolean {
  if (error?.details.some(({ type }) => type === RESULT_LOST)) return true;
  return error?.category === 'budget' || error?.details[0]?.type === 'not_approved';
}

async function withTimeout(place: Place, ms: number): Promise<Place> {
  const now = await perform(place, 'clock', null);
  if ('error' in now) return place;
  const deadline = Math.min(now.value + ms, place.interrupts.deadline ?? Infinity);
  return { ...place, interrupts: { ...place.interrupts, deadline } };
}

function dispatch(node: PlanNode, resolver: Resolver, place: Place, runners: Runners): Promise<NodeOutcome> {
  const execution: Execution = {
    resolver,
    place,
    execute: (inner, scope, at) => execute(inner, scope, at, runners),
  };
  switch (node.kind) {
    case 'step':
      return runners.step(node, { ...execution, inputs: resolver.bind(node.inputs) });
    case 'agent':
      return runners.agent(node, { ...execution, inputs: resolver.bind(node.inputs) });
    case 'model':
      return runners.model(node, { ...execution, inputs: resolver.scope.inputs });
    case 'value':
      return runValue(node, execution);
    case 'tool':
      return runTool(node, execution);
    case 'ask':
      return runAsk(node, execution);
    case 'sequence':
      return (node.hold_back ? runHeldBack : runSequence)(node, execution);
    case 'graph':
      return runGraph(node, execution);
    case 'branch':
      return runBranch(node, execution);
    case 'map':
      return runMap(node, execution);
    case 'loop':
      return runLoop(node, execution);
  }
}
