import type { FunctionCall } from '../../core/contracts/formula.ts';
import type { ProgramCode, State } from '../../core/contracts/program.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import type { StateView, ValueOf } from '../../core/runtime/effects.ts';
import { own, type Json } from '../../core/values/json.ts';
import { toJson } from './to-json.ts';
import type { Workshop } from './workshop.ts';

export const NO_PROGRAM: ProgramCode = { functions: {}, tools: {} };

export const IMPURE_HINT =
  'Whatever reads the clock, a random number or the outside world belongs in a tool, whose result is recorded.';

/** Calls a program's pure function, and notes what it reads. */
export async function evaluateFunction(
  { program, spec }: Workshop,
  request: FunctionCall,
  view: StateView,
): Promise<ValueOf<'evaluate'>> {
  const taken = new Map<string, Json>();
  const returned = await codeNamed(program.functions, request.call)(
    watched(view, taken),
    structuredClone(request.with ?? null),
  );
  return { value: toJson(returned, [], spec.limits.json_depth), used: [...taken.keys()] };
}

export function codeNamed<Code>(code: Readonly<Record<string, Code>>, name: string): Code {
  const found = own(code, name);
  if (found) return found;
  throw FabricError.of('spec', { type: 'missing_code', msg: `The workflow has no function "${name}".` });
}

/** Each result is copied when first read, so that no function can change it for another. */
function watched(view: StateView, taken: Map<string, Json>): State {
  const has = (name: string | symbol): name is string =>
    typeof name === 'string' && view.read(name) !== undefined;
  const get = (name: string | symbol): Json | undefined => {
    if (!has(name)) return undefined;
    if (!taken.has(name)) taken.set(name, structuredClone(view.read(name)!));
    return taken.get(name);
  };
  return new Proxy<State>(
    {},
    {
      get: (_, name) => get(name),
      has: (_, name) => has(name),
      ownKeys: () => view.names(),
      getOwnPropertyDescriptor: (_, name) =>
        has(name) ? { get: () => get(name), enumerable: true, configurable: true } : undefined,
      set: () => false,
    },
  );
}
