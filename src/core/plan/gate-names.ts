import type { ErrorDetail } from '../errors/fabric-error.ts';
import { suggest } from '../errors/suggest.ts';
import { namesIn, type Expression } from '../expressions/tree.ts';

const NAMES = `attempt alias request_tokens error error.type error.message error.status error.transient
  reply reply.text reply.finish_reason reply.tool_calls`.split(/\s+/);

/** Each name in a gate's rule that is no field of a `GateCall`. */
export function checkGateNames(rule: Expression): ErrorDetail[] {
  const used = new Set(namesIn(rule).map((keys) => keys.slice(0, 2).join('.')));
  return [...used]
    .filter((name) => !NAMES.includes(name))
    .map((name) => ({
      loc: [],
      type: 'unknown_reference',
      msg: `A gate's rule cannot see "${name}".`,
      hint: suggest(name, NAMES),
    }));
}
