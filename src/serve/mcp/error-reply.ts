import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { describeError, FabricError, messageOf } from '../../core/errors/fabric-error.ts';

export function errorReply(error: unknown): CallToolResult {
  const known = FabricError.is(error)
    ? error
    : FabricError.of('execution', { type: 'internal_error', msg: messageOf(error) });
  const report = known.toJSON();
  return {
    content: [{ type: 'text', text: describeError(report) }],
    structuredContent: { status: 'failed', errors: [report] },
    isError: true,
  };
}
