import { randomUUID } from 'node:crypto';
import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { planStepSchema } from '../../core/contracts/plan.ts';
import type { FabricSpec } from '../../core/contracts/settings.ts';
import { planSchema, withoutNullFields } from '../../core/plan/shape.ts';
import type { Json, JsonObject, Key } from '../../core/values/json.ts';
import { fabricOf } from '../../fabric/fabric.ts';
import { filesSchema, readFiles } from './files.ts';
import type { History } from './history.ts';
import { runReply } from './run-reply.ts';
import { runSteps } from './run-steps.ts';
import { defineTool, jsonSchemaOf, type McpTool } from './tool.ts';

const RUN_PLAN = `Runs several components as one audited run. \`guide\` lists every component, also those that are not tools here.
A step's "inputs" bind each port to "$inputs.<name>" or "<step>.<port>". A param whose whole value is "{{<step>.result.<path>}}" receives that value, and "when": "<step>.result.<path> > 0" runs a step only if it holds. A step of an earlier call can be named like one of this plan.
A table is shown if no later step takes it, or if "outputs" names it.`;

export function planTool({ limits }: FabricSpec, history: History): McpTool {
  // The run checks the plan, so that the problems of its shape and of its steps come together.
  const args = z.strictObject({
    plan: z.record(z.string(), z.custom<Json>()),
    inputs: filesSchema.optional(),
  });
  const tool = defineTool(
    { name: 'run_plan', description: RUN_PLAN, args },
    ({ plan, inputs = {} }, call) => {
      const files = readFiles(call.workspace, Object.entries(inputs), ['inputs']);
      return runSteps({ plan: withoutNullFields(plan) as JsonObject, files, locate: inPlan }, history, call);
    },
  );
  const described = args.extend({
    plan: planSchema({ maxSteps: limits.plan_steps }).extend({
      steps: z.array(planStepSchema).min(1).max(limits.plan_steps),
    }),
  });
  const inputSchema = jsonSchemaOf(described) as Tool['inputSchema'];
  return { ...tool, definition: { ...tool.definition, inputSchema } };
}

function inPlan(loc: readonly Key[]): readonly Key[] {
  return loc.length > 0 ? ['plan', ...loc] : loc;
}

export function askTool(): McpTool {
  // A conversation carries its files along, so one that was begun elsewhere must be out of reach.
  const connection = randomUUID();
  const description =
    "Answers a question about files, in plain words. Heddle plans the analysis, code computes it, and the answer comes with its method. Pass on the user's own words.";
  const args = z.strictObject({
    question: z.string().min(1),
    inputs: filesSchema.optional(),
    conversation: z
      .string()
      .optional()
      .describe('Any name. Calls that share it share their files and answers.'),
  });
  return defineTool({ name: 'ask', description, args }, async (given, { workspace, controls }) => {
    const inputs = readFiles(workspace, Object.entries(given.inputs ?? {}), ['inputs']);
    const conversation = given.conversation ? `mcp:${connection}:${given.conversation}` : undefined;
    const result = await fabricOf(workspace).ask(given.question, { inputs, conversation, ...controls });
    return runReply(result, { chains: false });
  });
}
