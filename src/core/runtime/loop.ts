import type { LoopNode, PlanNode } from '../contracts/plan-tree.ts';
import { holds, orFailure, variableOf } from './formula.ts';
import { placeOf, type Execution } from './graph.ts';
import { iteration, type Variables } from './iteration.ts';
import { Lineage } from './lineage.ts';
import {
  finished,
  isFault,
  isFinished,
  originsAt,
  producerOf,
  quotedFrom,
  withInterim,
  type Finished,
  type NodeOutcome,
} from './outcome.ts';
import type { Place } from './place.ts';
import { findNode, Resolver, within, type Scope } from './scope.ts';

/** The outcome is that of the latest iteration that finished. */
export async function runLoop(node: LoopNode, execution: Execution): Promise<NodeOutcome> {
  const ran: NodeOutcome[] = [];
  const condition = new Resolver(execution.resolver.scope);
  // Whatever makes the loop fail, even its condition, what it finished must still be undone.
  const outcome = await orFailure(execution.place.frame.path, () => repeat(node, ran, condition, execution));
  const interim = interimSteps(outcome, condition, execution.place);
  const members = ran.map((one) => ({
    id: node.body.id,
    outcome: one === outcome ? withInterim(interim, one) : one,
    hidden: one !== outcome,
  }));
  const whole = node.gather ? gathered(outcome, ran, execution.place) : outcome;
  return { ...whole, undo: ran.flatMap(({ undo = [] }) => undo), members };
}

function gathered(last: NodeOutcome, ran: readonly NodeOutcome[], { frame }: Place): NodeOutcome {
  if (isFault(last)) {
    if (last.error.category !== 'budget') return last;
    frame.errors.push(last.error);
  }
  const { result, basis } = listOf(ran, frame.path);
  const origins = ran.filter(isFinished).flatMap((part, index) => originsAt(['result', index], part));
  return finished(frame.path, result, { basis, origins });
}

/** Whoever reads it is said to use the latest alone, or the records of a long loop would grow quadratically. */
function listOf(ran: readonly NodeOutcome[], path: string): Finished {
  const done = ran.filter(isFinished);
  const isQuoted = done.some((part) => producerOf(part, ['result']).basis === 'quoted');
  const uses = new Map(done.slice(-1).map((part) => [part.path, part.basis]));
  const results = done.map(({ result }) => result);
  return finished(path, results, { basis: isQuoted ? 'quoted' : 'computed', uses });
}

/** `condition` remembers all that `until` has read. Whoever said that has chosen how often the loop runs. */
async function repeat(
  node: LoopNode,
  ran: NodeOutcome[],
  condition: Resolver,
  execution: Execution,
): Promise<NodeOutcome> {
  const { body, until, max_iterations: bound } = node;
  const start = await startOf(node, execution);
  let latest: Finished | undefined;
  for (let index = 0; index < bound; index++) {
    const carried: Variables = latest ? [['input', latest]] : [];
    const variables: Variables = [['previous', latest ?? start], ...carried];
    if (node.gather) variables.push([node.gather, listOf(ran, execution.place.frame.path)]);
    const [scope, place] = iteration(index, variables, execution, condition.sawQuoted && condition);
    const outcome = await execution.execute(body, scope, placeOf(body, place));
    ran.push(outcome);
    if (isFault(outcome)) return outcome;
    if (!isFinished(outcome)) continue;
    condition.scope = after(body, outcome, scope);
    const isDone = until && (await holds(until, condition, execution.place));
    latest = condition.sawQuoted ? quotedFrom(closuresIn(place), outcome) : outcome;
    ran[index] = latest;
    if (isDone) return latest;
  }
  const warning = `The loop "${node.id}" stopped at its limit of ${bound} iterations, before its condition held.`;
  if (until) execution.place.frame.warnings.push(warning);
  return latest ?? ran.at(-1) ?? start;
}

function closuresIn({ frame }: Place): Set<string> {
  return new Set(frame.all().flatMap(({ step }) => (step?.kind === 'value' ? step.path : [])));
}

/** The steps whose results a loop's other steps or its condition read, less those that give its own. */
function interimSteps(outcome: NodeOutcome, condition: Resolver, { frame }: Place): Set<string> {
  if (!isFinished(outcome)) return new Set();
  const steps = frame.all().flatMap(({ step }) => step ?? []);
  const readers = [{ path: frame.path, uses: [...condition.used.keys()] }, ...steps];
  const lineage = new Lineage(steps);
  const groups = new Set(readers.flatMap((reader) => lineage.groupsUsedBy(reader)));
  const read = new Set([...readers.flatMap(({ uses }) => uses), ...partsOf(groups, outcome)]);
  for (const { path } of [outcome, ...outcome.origins]) read.delete(path);
  return read;
}

/** The steps that gave these groups their results, at any depth of `outcome`. */
function partsOf(groups: ReadonlySet<string>, outcome: NodeOutcome): string[] {
  const origins = isFinished(outcome) && groups.has(outcome.path) ? outcome.origins : [];
  const deeper = (outcome.members ?? []).flatMap((member) => partsOf(groups, member.outcome));
  return [...origins.map(({ path }) => path), ...deeper];
}

async function startOf({ start }: LoopNode, { resolver, place }: Execution): Promise<NodeOutcome> {
  if (!start) return { status: 'skipped', path: place.frame.path };
  return {
    ...(await variableOf(start.result, resolver.scope, place)),
    outputs: resolver.bind(start.outputs),
  };
}

/** What `until` sees. A node inside the body never hides one outside. */
function after(body: PlanNode, outcome: Finished, scope: Scope): Scope {
  const members = 'nodes' in body ? (outcome.members ?? []) : [];
  const inner = members.filter(({ id }) => !findNode(scope, id));
  const seen: Variables = [
    [body.id, outcome],
    ['input', outcome],
  ];
  return within(scope, new Map([...inner.map((member) => [member.id, member.outcome] as const), ...seen]));
}
