import type { FunctionCall } from '../../core/contracts/formula.ts';
import type { ProgramCode } from '../../core/contracts/program.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import type { StateView, ValueOf } from '../../core/runtime/effects.ts';
import { own } from '../../core/values/json.ts';
import { toJson } from './to-json.ts';
import { copyOf, WatchedState } from './watched-state.ts';
import type { Workshop } from './workshop.ts';

export const NO_PROGRAM: ProgramCode = { functions: {}, tools: {} };

export const IMPURE_HINT =
  'Whatever reads the clock, a random number or the outside world belongs in a tool, whose result is recorded.';

/** Calls a program's pure function, and notes what it reads. */
export async function evaluateFunction(
  { program, spec }: Pick<Workshop, 'program' | 'spec'>,
  request: FunctionCall,
  view: StateView,
): Promise<ValueOf<'evaluate'>> {
  const watched = new WatchedState(view);
  const returned = await codeNamed(program.functions, request.call)(
    watched.state,
    copyOf(request.with ?? null),
  );
  return { value: toJson(returned, [], spec.limits.json_depth), used: watched.used };
}

export function codeNamed<Code>(code: Readonly<Record<string, Code>>, name: string): Code {
  const found = own(code, name);
  if (found) return found;
  throw FabricError.of('spec', { type: 'missing_code', msg: `The workflow has no function "${name}".` });
}
