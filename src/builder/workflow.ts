import { z } from 'zod';
import type { Tool } from '../core/contracts/model-task.ts';
import { PLAN_TREE_VERSION, type PlanNode, type SequenceNode } from '../core/contracts/plan-tree.ts';
import type { Program, State } from '../core/contracts/program.ts';
import { FabricError } from '../core/errors/fabric-error.ts';
import { defined } from '../core/values/defined.ts';
import { valueAt, type Json } from '../core/values/json.ts';
import { parseKeyPath } from '../core/values/key-path.ts';
import { callable, type Callable, type Kept, type NotYet, type Step } from './block.ts';
import { lowerAll } from './lowerer.ts';
import { AS_TOOL, type Injectable, type Lowering, type ToolLike } from './lowering.ts';
import { closure, fits, injectables, jsonSchemaOf, zodSchema } from './options.ts';
import { checkOf, parsed } from './schemas.ts';
import { lowerSteps, type FreeId, type Link, type Named, type OptionsOf } from './steps.ts';
import type { Otherwise, StepOptions } from './steps.ts';
import { nodeTool } from './tool.ts';

type Policy = 'fail' | 'partial' | 'rollback';

export interface WorkflowOptions<P extends z.ZodType, O extends z.ZodType, E extends Policy = Policy> {
  name: string;
  description?: string | undefined;
  payload?: P;
  /** What the last step's result must fit. */
  output?: O;
  onError?: E;
  /** Which conversation a run belongs to: a path in the payload, or a function of it. */
  conversation?: string | ((payload: z.output<P>) => string | undefined);
  /** Given to each of its `llm` and `agent` blocks, before their own. Here `payload` is not yet typed. */
  context?: readonly Injectable<{ payload: NotYet }>[] | undefined;
  /** `import.meta.url`, so that a run's record says where its code is. */
  module?: string | undefined;
}

/** What `fabric.run` runs. It is also a step of another workflow, and an agent's tool. */
export interface Workflow<Payload, Output>
  extends Program<Payload, Output>, Callable<Payload, Output>, ToolLike {}

interface Ends {
  payload: unknown;
  /** Never, without a schema. */
  output: unknown;
  onError: Policy;
}

type OutputOf<S, Out, W extends Ends> =
  | ([W['output']] extends [never] ? Out : W['output'])
  | ('partial' extends W['onError'] ? Partial<Omit<S, 'payload'>> : never);

/** A `Sequence` that can be built. */
export interface WorkflowBuilder<S, In, Out, W extends Ends> {
  step<
    Id extends string,
    R = NotYet,
    Keys extends keyof StepOptions<S> = never,
    E extends 'fail' | 'continue' = 'fail',
  >(
    id: FreeId<Id, S>,
    step: Step<S & { input: In }, R>,
    options?: OptionsOf<S, In, Id, R, Keys, E>,
  ): WorkflowBuilder<
    S & Named<Id, Kept<R> | Otherwise<Keys & 'when', E, null>>,
    Kept<R> | Otherwise<Keys & 'when', E, In>,
    Kept<R> | Otherwise<Keys & 'when', E, Out>,
    W
  >;
  /** Throws a `spec` error that lists every problem. */
  build(): Workflow<W['payload'], OutputOf<S, Out, W>>;
}

type Options = WorkflowOptions<z.ZodType, z.ZodType>;

const optionsSchema = z.strictObject({
  name: z.string().min(1),
  description: z.string().optional(),
  payload: zodSchema.optional(),
  output: zodSchema.optional(),
  onError: z.enum(['fail', 'partial', 'rollback']).optional(),
  conversation: z
    .union([z.string().refine(parseKeyPath, 'Expected a path, such as "user.id".'), closure])
    .optional(),
  context: injectables.optional(),
  module: z.string().optional(),
});

export function workflow<
  P extends z.ZodType = z.ZodUnknown,
  O extends z.ZodType = z.ZodNever,
  E extends Policy = 'fail',
>(
  options: WorkflowOptions<P, O, E>,
): WorkflowBuilder<
  { payload: z.output<P> },
  z.output<P>,
  null,
  { payload: z.input<P>; output: z.output<O>; onError: E }
> {
  return builderOf({ ...options } as Options) as never;
}

function builderOf(options: Options, last?: Link): object {
  return Object.freeze({
    step: (id: string, step: unknown, given: StepOptions<never> = {}) =>
      builderOf(options, { before: last, id, step, options: given }),
    build: () => build(options, last),
  });
}

function build(options: Options, last: Link | undefined): Workflow<unknown, unknown> {
  const { name, description, payload, conversation, module } = options;
  const { made, functions, tools } = lowerAll(name, (lowering) => {
    if (!fits(optionsSchema, options, lowering))
      return { root: lowerBody({ name }, last, 'workflow', lowering) };
    if (options.output) jsonSchemaOf(options.output, lowering.at('output'));
    const payloadSchema = payload && jsonSchemaOf(payload, lowering.at('payload'));
    return { root: lowerBody(options, last, 'workflow', lowering), payloadSchema };
  });
  const admit = (given: Json): Json =>
    payload ? (parsed(payload, given, { category: 'usage', what: 'payload', owner: name }) as Json) : given;
  const nested = (id: string, lowering: Lowering): PlanNode => lowerNested(options, last, id, lowering);
  const program = defined<Program>({
    name,
    description,
    tree: deepFreeze({ version: PLAN_TREE_VERSION, root: made.root }),
    functions,
    tools,
    payloadSchema: deepFreeze(made.payloadSchema),
    admit,
    conversationOf: conversation === undefined ? undefined : (given) => conversationIn(given, conversation),
    module,
  });
  return Object.freeze({
    ...program,
    ...callable(nested),
    [AS_TOOL]: (lowering: Lowering): Tool<PlanNode> =>
      nodeTool({ name, description, input: payload }, nested(name.replace(/\W/g, '_'), lowering), lowering),
  });
}

function lowerBody(options: Options, last: Link | undefined, id: string, lowering: Lowering): SequenceNode {
  const nodes = lowerSteps(last, lowering.withContext(options.context ?? []));
  if (options.output) nodes.push(checkOf(options.output, { what: 'output', owner: options.name }, lowering));
  return defined({ kind: 'sequence', id, nodes, on_failure: options.onError });
}

/** Inside another workflow, its payload is the `input` that it is given. */
function lowerNested(options: Options, last: Link | undefined, id: string, lowering: Lowering): PlanNode {
  const { name: owner, payload = z.unknown() } = options;
  const admitted = lowering.formula(({ input }: State) =>
    parsed(payload, input, { category: 'params', what: 'payload', owner }),
  );
  return { ...lowerBody(options, last, id, lowering), with: { payload: admitted, input: admitted } };
}

function conversationIn(payload: Json, key: NonNullable<Options['conversation']>): string | undefined {
  const loc = typeof key === 'string' ? parseKeyPath(key)! : [];
  const id: unknown = typeof key === 'string' ? valueAt(payload, loc) : key(payload);
  if (typeof id === 'number' || (typeof id === 'string' && id !== '')) return String(id);
  if (id === undefined || id === null) return undefined;
  throw FabricError.of('usage', {
    loc: ['payload', ...loc],
    type: 'string_type',
    msg: "A conversation's id must be a number, or a text that is not empty.",
  });
}

function deepFreeze<T>(value: T): T {
  if (typeof value === 'object' && value !== null) for (const part of Object.values(value)) deepFreeze(part);
  return Object.freeze(value);
}
