import { z } from 'zod';
import type { PlanNode, SequenceNode } from '../core/contracts/plan-tree.ts';
import { defined } from '../core/values/defined.ts';
import { block, type Block, type Exactly, type InputOf, type Kept, type NotYet, type Step } from './block.ts';
import type { Lowering, Test } from './lowering.ts';
import { anything, checkId, count, fits, type RESERVED } from './options.ts';

export interface StepOptions<S, Undoing = S> {
  /** The step is skipped unless this holds. */
  when?: Test<S>;
  /** `attempts` counts the first. The wait doubles after each. */
  retry?: { attempts: number; backoffMs?: number } | undefined;
  /** For each attempt. */
  timeoutMs?: number | undefined;
  onError?: 'fail' | 'continue';
  /** Undoes the step in a rollback. Its `input` is the step's result. */
  compensate?: Step<Undoing, unknown>;
}

/** Refuses an id that is taken, with a type that reads as a message. */
export type FreeId<Id extends string, S> = Id extends keyof S | (typeof RESERVED)[number]
  ? `The id '${Id}' is taken`
  : Id;

/** `Else`, if the options let the step be skipped or fail. */
export type Otherwise<When, OnError, Else> = [When] extends [never]
  ? 'continue' extends OnError
    ? Else
    : never
  : Else;

export type Named<Id extends string, R> = string extends Id ? unknown : { [K in Id]: R };

/** A step's options, in the shape that tells the compiler whether it may give nothing. */
export type OptionsOf<S, In, Id extends string, R, When extends string, OnError> = Omit<
  StepOptions<S & { input: In }, NoInfer<S & Named<Id, Kept<R>> & { input: Kept<R> }>>,
  'onError'
> & { onError?: OnError } & { [K in When]?: unknown };

/** The steps so far: `S` holds their results, `In` is the next one's `input`, and `Out` is the result. */
export interface Sequence<S, In, Out> {
  step<
    Id extends string,
    R = NotYet,
    Keys extends keyof StepOptions<S> = never,
    E extends 'fail' | 'continue' = 'fail',
  >(
    id: FreeId<Id, S>,
    step: Step<S & { input: In }, R>,
    options?: OptionsOf<S, In, Id, R, Keys, E>,
  ): Sequence<
    S & Named<Id, Kept<R> | Otherwise<Keys & 'when', E, null>>,
    Kept<R> | Otherwise<Keys & 'when', E, In>,
    Kept<R> | Otherwise<Keys & 'when', E, Out>
  >;
  /** Only for the compiler. */
  readonly result?: Out;
}

/** A linked list, so that adding a step copies nothing and changes no earlier chain. */
export interface Link {
  before: Link | undefined;
  id: string;
  step: unknown;
  options: StepOptions<never>;
}

class Chain {
  constructor(readonly last?: Link) {}

  step(id: string, step: unknown, options: StepOptions<never> = {}): Chain {
    return new Chain({ before: this.last, id, step, options });
  }
}

const optionsSchema = z.strictObject({
  when: anything,
  retry: z.strictObject({ attempts: count, backoffMs: z.int().min(0).optional() }).optional(),
  timeoutMs: count.optional(),
  onError: z.enum(['fail', 'continue']).optional(),
  compensate: anything,
});

const sequenceSchema = z.strictObject({ onError: z.enum(['fail', 'rollback']).optional() });

/** Steps in order, inside another block. Its result is the last one's. */
export function sequence<S, R>(
  build: (steps: Sequence<Omit<Exactly<S>, 'input'>, InputOf<Exactly<S>>, null>) => { readonly result?: R },
  options: { onError?: 'fail' | 'rollback' } = {},
): Block<S, Exactly<R>> {
  const chain: unknown = typeof build === 'function' && build(new Chain() as never);
  return block((id, lowering): SequenceNode => {
    fits(sequenceSchema, options, lowering);
    if (chain instanceof Chain)
      return defined({
        kind: 'sequence',
        id,
        nodes: lowerSteps(chain.last, lowering),
        on_failure: options.onError,
      });
    const hint = "Write sequence((steps) => steps.step('id', …)).";
    lowering.problem('sequence_type', 'A sequence needs a function that returns its steps.', hint);
    return { kind: 'sequence', id, nodes: [] };
  });
}

export function lowerSteps(last: Link | undefined, lowering: Lowering): PlanNode[] {
  const links: Link[] = [];
  for (let link = last; link; link = link.before) links.push(link);
  if (!last) lowering.problem('too_short', 'There are no steps.', "Add one with .step('id', …).");
  const ids = new Set<string>();
  return links.reverse().map((link) => {
    const id = String(link.id);
    const place = lowering.at(id);
    if (ids.has(id)) place.problem('duplicate_id', `Two steps have the id "${id}".`, 'Rename one of them.');
    else checkId(link.id, place);
    ids.add(id);
    const node = place.node(id, link.step);
    return fits(optionsSchema, link.options, place) ? withOptions(node, link.options, place) : node;
  });
}

function withOptions(node: PlanNode, options: StepOptions<never>, lowering: Lowering): PlanNode {
  const { when, retry, timeoutMs, onError, compensate } = options;
  const goesOn = onError === 'continue' || undefined;
  const policy: PlanNode['on_error'] = {
    attempts: retry?.attempts,
    backoff_ms: retry?.backoffMs,
    continue: goesOn,
  };
  // A compensation sees its node's names, and must not take an inner workflow's payload for this one's.
  const isHidden = compensate !== undefined && node.with?.payload !== undefined;
  return defined<PlanNode>({
    ...(isHidden ? { kind: 'sequence', id: node.id, nodes: [node] } : node),
    when: when === undefined ? undefined : lowering.at('when').condition(when),
    on_error: (retry ?? goesOn) && defined(policy),
    timeout_ms: timeoutMs,
    compensate: compensate === undefined ? undefined : lowering.at('compensate').node('undo', compensate),
  });
}
