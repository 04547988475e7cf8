import type { Condition, Formula, FunctionCall } from '../contracts/formula.ts';
import { FabricError, type ErrorReport } from '../errors/fabric-error.ts';
import type { Json } from '../values/json.ts';
import { failed, finished, type Finished, type NodeOutcome } from './outcome.ts';
import type { Place } from './place.ts';
import { Resolver, stateOf, type Scope } from './scope.ts';

/** Thrown to fail the node that is running, with a failure that an effect gave. */
export class NodeFailure extends Error {
  constructor(readonly report: ErrorReport) {
    super(report.message);
  }
}

/** A bad reference, condition or function fails its node. Any other throw is a halt, and goes on up. */
export async function orFailure(path: string, work: () => Promise<NodeOutcome>): Promise<NodeOutcome> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof NodeFailure) return failed(path, error.report);
    if (FabricError.is(error) && error.category === 'params') return failed(path, error.toJSON());
    throw error;
  }
}

/** The resolver remembers what was read. A failure is thrown, for `orFailure` to catch. */
export async function evaluate(formula: Formula, resolver: Resolver, place: Place): Promise<Json> {
  if ('value' in formula) return formula.value;
  return 'fill' in formula ? resolver.resolve(formula.fill) : await callFunction(formula, resolver, place);
}

export async function evaluateText(formula: Formula, resolver: Resolver, place: Place): Promise<string> {
  const value = await evaluate(formula, resolver, place);
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export async function holds(condition: Condition, resolver: Resolver, place: Place): Promise<boolean> {
  if (!('call' in condition)) return resolver.holds(condition);
  // To be chosen by what a model said does not make a step's own result quoted.
  const { resolvedQuoted } = resolver;
  const value = await callFunction(condition, resolver, place);
  resolver.resolvedQuoted = resolvedQuoted;
  return Boolean(value);
}

/** A formula's value as something that later nodes can read by name. */
export async function variableOf(formula: Formula, scope: Scope, place: Place): Promise<Finished> {
  const resolver = new Resolver(scope);
  return derived(place.frame.path, await evaluate(formula, resolver, place), resolver);
}

export function derived(path: string, value: Json, { basis, used }: Resolver): Finished {
  return finished(path, value, { basis, uses: used });
}

async function callFunction(request: FunctionCall, resolver: Resolver, place: Place): Promise<Json> {
  const { run, frame, interrupts } = place;
  const effect = {
    path: frame.effect('evaluate'),
    kind: 'evaluate' as const,
    request,
    state: stateOf(resolver.scope),
  };
  const outcome = await run.port.perform(effect, interrupts);
  if ('error' in outcome) throw new NodeFailure(outcome.error);
  for (const id of outcome.value.used) resolver.use(id);
  return outcome.value.value;
}
