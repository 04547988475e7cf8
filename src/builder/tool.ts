import { z } from 'zod';
import type { Formula } from '../core/contracts/formula.ts';
import type { Tool } from '../core/contracts/model-task.ts';
import type { PlanNode } from '../core/contracts/plan-tree.ts';
import type { State, ToolContext, ToolFunction } from '../core/contracts/program.ts';
import { mapValues, valueAt, type Json, type Key } from '../core/values/json.ts';
import { callable, withInput, type Callable, type Kept, type Step } from './block.ts';
import { AS_TOOL, type Lowering, type ToolLike } from './lowering.ts';
import { anything, closure, fits, jsonSchemaOf, zodSchema } from './options.ts';
import { parsed } from './schemas.ts';

interface Signature<I extends z.ZodType = z.ZodType> {
  name: string;
  /** What a model is told about it. An agent's tool needs one. */
  description?: string | undefined;
  input?: I | undefined;
}

export type ToolOptions<I extends z.ZodType, R> = Signature<I> & {
  /** A person must agree to each call, so the run pauses. */
  approval?: boolean | undefined;
} & (
    | {
        /** May touch the world. Its outcome is recorded, and it is never called again by a replay. */
        run: (input: z.output<I>, context: ToolContext) => R | Promise<R>;
        step?: undefined;
      }
    | { step: Step<NoInfer<{ input: z.output<I> }>, R>; run?: undefined }
  );

type Options = ToolOptions<z.ZodType, unknown>;

const INPUT: Formula = { fill: '{{input.result}}' };

// What OpenAI's API allows for a function.
const NAME = /^[\w-]{1,64}$/;

const optionsSchema = z
  .strictObject({
    name: z.string().regex(NAME, 'Use up to 64 letters, digits, "_" and "-".'),
    description: z.string().optional(),
    input: zodSchema.optional(),
    approval: z.boolean().optional(),
    run: closure.optional(),
    step: anything,
  })
  .refine(({ run, step }) => !run !== !step, 'A tool needs either "run" (a function) or "step" (a block).');

/** A function that may touch the world, or a block under a name. It is a step, and an agent's tool. */
export function tool<R, I extends z.ZodType = z.ZodUnknown>(
  given: ToolOptions<I, R>,
): Callable<z.input<I>, Kept<R>> & ToolLike {
  const options = { ...given } as Options;
  const valid = (lowering: Lowering): boolean => fits(optionsSchema, options, lowering);
  return Object.freeze({
    ...callable<z.input<I>, Kept<R>>((id, lowering) => {
      if (!valid(lowering)) return { kind: 'value', id, value: INPUT };
      if (options.input) jsonSchemaOf(options.input, lowering.at('input'));
      return options.approval ? approved(options, id, lowering) : work(options, id, lowering);
    }),
    [AS_TOOL](lowering: Lowering): Tool<PlanNode> {
      if (!valid(lowering)) return { name: '', component: '' };
      const node = work(options, options.name.replaceAll('-', '_'), lowering);
      return { ...nodeTool(options, node, lowering), ...(options.approval && approvalOf(options, lowering)) };
    },
  });
}

/** How a model sees a node. */
export function nodeTool(
  { name, description, input }: Signature,
  node: PlanNode,
  lowering: Lowering,
): Tool<PlanNode> {
  const parameters = jsonSchemaOf(input ?? z.object({}), lowering.at('input'));
  if (!NAME.test(name))
    lowering.problem(
      'invalid_id',
      `"${name}" cannot name a tool.`,
      'Use up to 64 letters, digits, "_" and "-".',
    );
  if (!description)
    lowering.problem('missing', `The tool "${name}" has no description.`, 'Say when a model should call it.');
  if (parameters.type !== 'object')
    lowering.problem(
      'dict_type',
      `A model can give "${name}" only an object.`,
      'Wrap its schema in z.object().',
    );
  return { name, description: description ?? '', parameters, node };
}

function admitted({ name: owner, input }: Options, args: unknown): unknown {
  return input ? parsed(input, args, { category: 'params', what: 'input', owner }) : args;
}

function work(options: Options, id: string, lowering: Lowering): PlanNode {
  const { name, input, run, step } = options;
  if (run) {
    const call: ToolFunction = (args, context) => run(admitted(options, args), context);
    lowering.effect(name, options, call);
    return { kind: 'tool', id, tool: name, args: INPUT };
  }
  const node = lowering.at('step').node(id, step);
  return input
    ? withInput(
        node,
        lowering.formula((state: State) => admitted(options, state.input)),
      )
    : node;
}

function approved(options: Options, id: string, lowering: Lowering): PlanNode {
  const node = work(options, id, lowering);
  const call = { kind: 'tool' as const, tool: options.name, args: INPUT, ...approvalOf(options, lowering) };
  if (options.run) return { ...call, id };
  lowering.effect(options.name, options, (given) => given);
  return { kind: 'sequence', id, nodes: [{ ...call, id: 'approved_input' }, node] };
}

/** A person sees what the tool will get, and is never asked about a call that cannot be made. */
function approvalOf(options: Options, lowering: Lowering): { approval: true; shown?: Formula } {
  if (!options.input) return { approval: true };
  const shown = lowering.formula(({ input }: State) => showable(admitted(options, input), input, []));
  return { approval: true, shown };
}

/** A part that JSON cannot hold is shown as it was given. */
function showable(value: unknown, given: unknown, around: readonly unknown[]): unknown {
  if (typeof value === 'bigint') return String(value);
  if (value instanceof Date) return value.toJSON() ?? given;
  if (value === null || ['string', 'boolean', 'undefined'].includes(typeof value) || Number.isFinite(value))
    return value;
  if (around.includes(value)) return given;
  const part = (member: unknown, key: Key): unknown =>
    showable(member, valueAt(given as Json, [key]), [...around, value]);
  if (Array.isArray(value)) return value.map(part);
  const isPlain = Object.getPrototypeOf(value) === Object.prototype;
  return isPlain ? mapValues(value as Record<string, unknown>, part) : given;
}
