import type { Tool } from '../../../core/contracts/model-task.ts';
import type { PlanNode } from '../../../core/contracts/plan-tree.ts';
import { own, type JsonObject } from '../../../core/values/json.ts';
import type { PackLowering } from '../lowering.ts';
import { toolName } from '../prompts/tools.ts';
import type { Pack } from '../schema.ts';
import { describeMember } from './cards.ts';

const PARAMETERS: JsonObject = {
  type: 'object',
  properties: { query: { type: 'string', minLength: 1, description: 'Its task, complete in itself.' } },
  required: ['query'],
  additionalProperties: false,
};

export function isMember({ agents }: Pack, key: string): boolean {
  return own(agents?.members ?? {}, key) !== undefined;
}

/** A member as another's tool. There is none where delegation has reached its bound. */
export function memberTool(lowering: PackLowering, key: string): Tool<PlanNode> | undefined {
  const node = lowering.delegate(key, { fill: '{{input.result.query}}' });
  const description = describeMember(lowering.pack, key);
  return node && { name: toolName(key), description, parameters: PARAMETERS, node };
}
