import { z } from 'zod';
import { checkContext } from '../core/context/check.ts';
import type { Formula, FunctionCall } from '../core/contracts/formula.ts';
import type { Attachment } from '../core/contracts/model.ts';
import type { ModelNode } from '../core/contracts/plan-tree.ts';
import type { State } from '../core/contracts/program.ts';
import { validate } from '../core/errors/validate.ts';
import { defined } from '../core/values/defined.ts';
import { isObject, type Json, type JsonObject } from '../core/values/json.ts';
import { block, type Block, type Exactly } from './block.ts';
import { lowerGate, type GateOptions } from './gate.ts';
import type { Given, Injectable, Lowering, ToolLike } from './lowering.ts';
import { anything, closure, count, fits, injectables, jsonSchemaOf, zodSchema } from './options.ts';

export interface LlmOptions<S, O extends z.ZodType = z.ZodType> {
  system?: Given<S, string> | undefined;
  /** By default the `input`. Anything but text is sent as JSON. */
  prompt?: string | ((state: S) => unknown);
  /** A reply that does not fit is sent back with its problems. Without it, the result is the text. */
  output?: O;
  /** Earlier steps whose results the model is shown, and may refer to. */
  cite?: readonly NoInfer<unknown extends S ? string : keyof S & string>[];
  /** Whether typed numbers are refused. It is by default, once there are tools, steps or passages to refer to. */
  grounding?: boolean | undefined;
  history?: Given<S, readonly { role: 'user' | 'assistant'; content: string }[]> | undefined;
  attachments?: Given<S, readonly Attachment[]> | undefined;
  context?: readonly Injectable<Exactly<S>>[] | undefined;
  gate?: GateOptions<Exactly<S>> | undefined;
  /** An alias. */
  model?: string | undefined;
  temperature?: number | undefined;
  maxTokens?: number | undefined;
  /** Settings such as `top_p`, sent as they are. */
  sampling?: JsonObject | undefined;
  /** Total attempts at one valid reply. */
  maxAttempts?: number | undefined;
}

export interface AgentOptions<S, O extends z.ZodType = z.ZodType> extends LlmOptions<S, O> {
  tools?: readonly ToolLike[] | undefined;
  toolChoice?: 'auto' | 'required' | 'none' | undefined;
  /** The most replies that may call tools. */
  maxRounds?: number | undefined;
  maxCallsPerRound?: number | undefined;
}

type Options = AgentOptions<never>;

const llmSchema = z.strictObject({
  system: z.union([z.string(), closure]).optional(),
  prompt: z.union([z.string(), closure]).optional(),
  output: zodSchema.optional(),
  cite: z.array(z.string()).optional(),
  grounding: z.boolean().optional(),
  history: anything,
  attachments: anything,
  context: injectables.optional(),
  gate: anything,
  model: z.string().min(1).optional(),
  temperature: z.number().min(0).optional(),
  maxTokens: count.optional(),
  sampling: z.record(z.string(), z.json()).optional(),
  maxAttempts: count.optional(),
});

const agentSchema = llmSchema.extend({
  tools: z.array(z.unknown()).optional(),
  toolChoice: z.enum(['auto', 'required', 'none']).optional(),
  maxRounds: count.optional(),
  maxCallsPerRound: count.optional(),
});

/** One model call. */
export function llm<S, O extends z.ZodType = z.ZodString>(
  options: LlmOptions<S, O> = {},
): Block<S, z.output<Exactly<O>>> {
  return modelBlock(llmSchema, { ...options } as Options);
}

/** A model that calls tools and reads their results until it can reply. */
export function agent<S, O extends z.ZodType = z.ZodString>(
  options: AgentOptions<S, O>,
): Block<S, z.output<Exactly<O>>> {
  return modelBlock(agentSchema, { ...options } as Options);
}

function modelBlock<S, R>(schema: z.ZodType, options: Options): Block<S, R> {
  return block((id, lowering) =>
    fits(schema, options, lowering)
      ? lowerModel(options, id, lowering)
      : { kind: 'value', id, value: { value: null } },
  );
}

function lowerModel(options: Options, id: string, lowering: Lowering): ModelNode {
  const formula = (key: 'system' | 'prompt' | 'history' | 'attachments'): Formula | undefined =>
    options[key] === undefined ? undefined : lowering.at(key).formula(options[key]);
  const tools = (options.tools ?? []).map((given, index) => lowering.at('tools', index).tool(given));
  const injections = [
    ...lowering.context.map((given) => given.lower(lowering.at('context'))),
    ...(options.context ?? []).map((given, index) => given.lower(lowering.at('context', index))),
  ];
  const offered = [...tools, ...injections.flatMap((injection) => injection.tools ?? [])];
  const isRetrieving = injections.some(({ flavour }) => flavour === 'retrieval');
  for (const { loc, type, msg, hint } of checkContext({ tools, injections }))
    lowering.at(...loc).problem(type, msg, hint);
  return defined<ModelNode>({
    kind: 'model',
    id,
    system: formula('system'),
    prompt: formula('prompt') ?? { fill: '{{input.result}}' },
    history: formula('history'),
    attachments: formula('attachments'),
    model: options.model,
    temperature: options.temperature,
    max_tokens: options.maxTokens,
    sampling: structuredClone(options.sampling),
    max_attempts: options.maxAttempts,
    ...(options.output && lowerOutput(options.output, lowering.at('output'))),
    grounding: options.grounding ?? (offered.length > 0 || isRetrieving || Boolean(options.cite?.length)),
    cite: options.cite && [...options.cite],
    tools: tools.length > 0 ? tools : undefined,
    tool_choice: options.toolChoice,
    max_rounds: options.maxRounds,
    max_calls_per_round: options.maxCallsPerRound,
    injections: injections.length > 0 ? injections : undefined,
    gate: options.gate && lowerGate(options.gate, lowering.at('gate')),
  });
}

/** Endpoints hold only objects to a schema. So a text is asked for as it is, and any other value as a field. */
function lowerOutput(schema: z.ZodType, lowering: Lowering): Pick<ModelNode, 'output' | 'check'> {
  const wanted = jsonSchemaOf(schema, lowering);
  const isText = wanted.type === 'string' && Object.keys(wanted).length === 1;
  const isWrapped = !isText && wanted.type !== 'object';
  const asked = isWrapped ? z.object({ value: schema }) : schema;
  const check = lowering.formula(({ reply }: State) => {
    const { value, problems } = validate(asked, reply);
    if (problems.length > 0) return { problems };
    return { value: (isWrapped && isObject(value) ? value.value : (value as Json)) ?? null };
  }) as FunctionCall;
  return isText ? { check } : { check, output: isWrapped ? jsonSchemaOf(asked, lowering) : wanted };
}
