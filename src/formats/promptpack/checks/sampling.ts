import { createHash } from 'node:crypto';
import { z } from 'zod';
import { fingerprint } from '../../../core/values/fingerprint.ts';
import type { Json } from '../../../core/values/json.ts';
import { toolName } from '../prompts/tools.ts';
import type { ToolCall } from './subject.ts';
import { matches, PATTERN } from './text.ts';

/** An eval's preconditions, all of which must hold. */
export const WHEN = z.strictObject({
  tool_called: z.string().optional(),
  tool_called_pattern: PATTERN.optional(),
  any_tool_called: z.boolean().optional(),
  min_tool_calls: z.int().nonnegative().optional(),
});

export type When = z.infer<typeof WHEN>;

export function applies(when: When, calls: readonly ToolCall[]): boolean {
  const { tool_called: name, tool_called_pattern: pattern } = when;
  return (
    calls.length >= Math.max(when.min_tool_calls ?? 0, when.any_tool_called ? 1 : 0) &&
    (!name || calls.some(({ tool }) => tool === toolName(name))) &&
    (!pattern || calls.some(({ tool }) => matches(pattern, tool)))
  );
}

/** True for `percentage` in a hundred of all keys, and always the same for one key. */
export function isSampled(percentage: number, key: Json): boolean {
  const draw = createHash('sha256').update(fingerprint(key)).digest().readUInt32BE() / 0x1_0000_0000;
  return draw * 100 < percentage;
}
