import { z } from 'zod';
import type { Tool } from '../core/contracts/model-task.ts';
import type { AgentNode, PlanNode, StepNode } from '../core/contracts/plan-tree.ts';
import { defined } from '../core/values/defined.ts';
import type { JsonObject } from '../core/values/json.ts';
import { block, type Block } from './block.ts';
import { AS_TOOL, type Given, type Lowering, type ToolLike } from './lowering.ts';
import { closure, fits } from './options.ts';

// The result's shape is in a file that the compiler does not read.
// eslint-disable-next-line @typescript-eslint/no-explicit-any
type Untyped = Record<string, any>;

interface PartOptions {
  /** Port to `$inputs.<name>` or `<step>.<port>`, as in a plan. */
  inputs?: Readonly<Record<string, string>>;
  /** For an agent's tool: what the model is told, in place of the part's own description. */
  description?: string;
  /** For an agent's tool: a person must agree to each call. */
  approval?: boolean;
}

const partSchema = z.strictObject({
  name: z.string().min(1),
  inputs: z.record(z.string(), z.string()).optional(),
  description: z.string().optional(),
  approval: z.boolean().optional(),
});
const componentSchema = partSchema.extend({
  params: z.union([z.record(z.string(), z.unknown()), closure]).optional(),
});
const delegateSchema = partSchema.extend({ instruction: z.union([z.string(), closure]).optional() });

/** One of the fabric's components or pipelines. */
export function component<S>(
  name: string,
  options: PartOptions & { params?: Given<S, JsonObject> } = {},
): Block<S, Untyped> & ToolLike {
  return part(componentSchema, { name, ...options }, { component: name }, (id, lowering) => {
    const given = lowering.at('params').formula(options.params ?? {});
    // Params can be checked before the run, but their texts would be searched for references.
    const isPlain = 'value' in given && !/\{\{|\$/.test(JSON.stringify(given.value));
    const params = isPlain ? { params: given.value as JsonObject } : { args: given };
    return defined<StepNode>({
      kind: 'step',
      id,
      component: name,
      ...params,
      inputs: structuredClone(options.inputs),
    });
  });
}

/** One of the fabric's agents, from its AGENT.md. The instruction is by default the `input`. */
export function delegate<S>(
  name: string,
  options: PartOptions & { instruction?: Given<S, string> } = {},
): Block<S, Untyped> & ToolLike {
  const { instruction, inputs } = options;
  return part(delegateSchema, { name, ...options }, { agent: name }, (id, lowering) =>
    defined<AgentNode>({
      kind: 'agent',
      id,
      agent: name,
      instruction: instruction === undefined ? { fill: '{{input.result}}' } : lowering.formula(instruction),
      inputs: structuredClone(inputs),
    }),
  );
}

function part<S>(
  schema: z.ZodType,
  options: PartOptions & { name: string },
  target: { component: string } | { agent: string },
  lower: (id: string, lowering: Lowering) => PlanNode,
): Block<S, Untyped> & ToolLike {
  const { name, description, approval, ...fixed } = options;
  const step = block<S, Untyped>((id, lowering) => {
    if (approval) {
      const hint = 'As a step, wrap it in tool({ name, approval: true, step }).';
      lowering.at('approval').problem('extra_forbidden', "This is only for an agent's tool.", hint);
    }
    return fits(schema, options, lowering)
      ? lower(id, lowering)
      : { kind: 'value', id, value: { value: null } };
  });
  const asTool = (lowering: Lowering): Tool<PlanNode> => {
    if (fits(schema, options, lowering))
      for (const key of Object.keys(defined(fixed))) {
        const hint = 'To fix it, wrap the block in tool({ name, description, input, step }).';
        lowering.at(key).problem('extra_forbidden', `The model that calls "${name}" chooses this.`, hint);
      }
    return defined<Tool<PlanNode>>({ name, description, approval, ...target });
  };
  return Object.freeze({ ...step, [AS_TOOL]: asTool }) as Block<S, Untyped> & ToolLike;
}
