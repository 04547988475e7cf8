import { DEFAULT_CALLS_PER_ROUND } from '../../../core/agents/tool-loop/rounds.ts';
import type { Formula } from '../../../core/contracts/formula.ts';
import type { Injection } from '../../../core/contracts/injection.ts';
import { MEMORY_DEFAULTS } from '../../../core/contracts/memory.ts';
import type { Tool } from '../../../core/contracts/model-task.ts';
import type { ModelNode, PlanNode } from '../../../core/contracts/plan-tree.ts';
import { own, type JsonObject } from '../../../core/values/json.ts';
import { isMember, memberTool } from '../agents/delegate.ts';
import { withChecks, type CheckOptions } from '../checks/lower.ts';
import type { PackLowering } from '../lowering.ts';
import type { ModelParameters, Pack, Prompt } from '../schema.ts';
import { kindsOf } from './media.ts';
import { forModel } from './overrides.ts';
import { MESSAGE, TEMPLATE, VALUES, WORKFLOW_VALUES } from './render.ts';
import { lowerSkills } from './skills.ts';
import type { Part } from './template.ts';
import { bindTool, toolName } from './tools.ts';
import { defaultsOf } from './variables.ts';

export interface TurnOptions extends CheckOptions {
  id: string;
  message: Formula;
  history?: Formula | undefined;
  /** An object of further values for the template, which come before the run's variables. */
  variables?: Formula | undefined;
  /** Narrows the prompt's tools. With none at all, no skill can be read either. */
  tools?: readonly string[] | undefined;
  /** Offered whatever the prompt's policy says, and not counted among its calls. */
  extraTools?: readonly Tool<PlanNode>[] | undefined;
  stopOn?: readonly string[] | undefined;
  maxRounds?: number | undefined;
  output?: JsonObject | undefined;
  /** A state's scope: a path, or "none". */
  skills?: string | undefined;
  /** Whether earlier runs of the conversation are replayed, and this exchange is kept. */
  remembers?: boolean | undefined;
}

/** One reply to one message, with the prompt's validators and evals. The result is `{reply, calls}`. */
export function lowerTurn(lowering: PackLowering, key: string, options: TurnOptions): PlanNode {
  const prompt = lowering.pack.prompts[key]!;
  const { id, message, history, variables, output } = options;
  const { parts, parameters } = forModel(lowering, key);
  lowering.usePrompt(key, variables ? WORKFLOW_VALUES : []);
  const kinds = kindsOf(prompt.media);
  const turn: ModelNode = {
    kind: 'model',
    id,
    ...systemOf(prompt, parts, options),
    prompt: message,
    ...(history && { history }),
    ...(kinds.length > 0 && { attachments: { call: 'promptpack.media', with: kinds } }),
    ...(output && { output }),
    ...settingsOf(parameters),
    ...equipmentOf(lowering, key, options),
    grounding: false,
    report_calls: true,
  };
  return withChecks(lowering, prompt, turn, options);
}

function systemOf(
  prompt: Prompt,
  parts: Part[],
  { variables, message, said = message }: TurnOptions,
): Partial<ModelNode> {
  const paths = parts.filter((part) => typeof part !== 'string');
  if (paths.length === 0) return { system: { value: parts.join('') } };
  const names = {
    [TEMPLATE]: { value: { parts, defaults: defaultsOf(prompt) } },
    // Always bound, or a member would read those of the turn that delegated to it.
    [VALUES]: variables ?? { value: {} },
    ...(paths.some(([root]) => root === 'input') && { [MESSAGE]: said }),
  };
  return { with: names, system: { call: 'promptpack.render' } };
}

function settingsOf({ temperature, max_tokens: tokens, ...rest }: ModelParameters): Partial<ModelNode> {
  const sampling = Object.entries(rest).filter(([, value]) => typeof value === 'number');
  return {
    ...(temperature !== undefined && { temperature }),
    ...(tokens !== undefined && { max_tokens: tokens }),
    ...(sampling.length > 0 && { sampling: Object.fromEntries(sampling) as JsonObject }),
  };
}

function equipmentOf(lowering: PackLowering, key: string, options: TurnOptions): Partial<ModelNode> {
  const prompt = lowering.pack.prompts[key]!;
  const { tool_policy: policy } = prompt;
  const calls = policy.max_tool_calls_per_turn;
  const { extraTools = [], stopOn = [] } = options;
  const ownTools = toolsOf(lowering, prompt, options.tools);
  const tools = [...ownTools, ...extraTools];
  const stops = stopOn.map(toolName).filter((stop) => tools.some(({ name }) => name === stop));
  const mayRead = policy.tool_choice !== 'none' && (options.tools?.length !== 0 || tools.length > 0);
  const injections = [
    ...lowerSkills(lowering, options.skills).filter(({ trigger }) => mayRead || trigger.on === 'always'),
    ...(options.remembers ? [windowOf(lowering, key)] : []),
  ];
  return {
    ...(tools.length > 0 && { tools }),
    ...(injections.length > 0 && { injections }),
    ...(policy.tool_choice === 'required' && ownTools.length > 0 && { tool_choice: 'required' }),
    ...(stops.length > 0 && { stop_on: stops }),
    max_rounds: options.maxRounds ?? policy.max_rounds,
    ...(ownTools.length > 0 && { quota: { tools: ownTools.map(({ name }) => name), calls } }),
    ...(calls > DEFAULT_CALLS_PER_ROUND && { max_calls_per_round: calls }),
  };
}

/** The keys of the prompt's tools that are in `allowed`, and that its policy lets the model see. */
export function offeredKeys(pack: Pack, prompt: Prompt, allowed: readonly string[] = prompt.tools): string[] {
  const { tool_choice: choice, blocklist } = prompt.tool_policy;
  const isBlocked = (key: string): boolean =>
    choice === 'none' || [key, own(pack.tools, key)?.name].some((name) => blocklist.includes(name!));
  return [...new Set(prompt.tools)].filter((key) => allowed.includes(key) && !isBlocked(key));
}

/** A tool that the policy keeps from the model is never bound, so it need not exist. */
function toolsOf(lowering: PackLowering, prompt: Prompt, allowed?: readonly string[]): Tool<PlanNode>[] {
  const { pack } = lowering;
  return offeredKeys(pack, prompt, allowed).flatMap((key) =>
    isMember(pack, key) && !own(pack.tools, key)
      ? (memberTool(lowering, key) ?? [])
      : bindTool(lowering, key),
  );
}

function windowOf({ pack }: PackLowering, key: string): Injection<never> {
  const recall = {
    kind: 'window',
    store: `${pack.id}.${key}`,
    turns: MEMORY_DEFAULTS.turns,
    optional: true,
  } as const;
  const trigger = { on: 'always' } as const;
  return {
    id: '_conversation',
    flavour: 'memory',
    slot: 'messages',
    trigger,
    cache: false,
    content: { recall },
  };
}
