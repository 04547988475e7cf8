import { z } from 'zod';
import type { PlanNode } from '../core/contracts/plan-tree.ts';
import type { State } from '../core/contracts/program.ts';
import { FabricError, under, type ErrorCategory } from '../core/errors/fabric-error.ts';
import { validate } from '../core/errors/validate.ts';
import { firstDifference } from '../core/values/json.ts';
import type { Lowering } from './lowering.ts';

/** Names a value in an error: the `what` of `owner`. */
interface Subject {
  what: string;
  owner: string;
}

export function parsed<T>(
  schema: z.ZodType<T>,
  given: unknown,
  { category, what, owner }: Subject & { category: ErrorCategory },
): T {
  const { value, problems } = validate(schema, given);
  if (problems.length === 0) return value as T;
  throw new FabricError(
    category,
    `The ${what} of "${owner}" does not fit its schema.`,
    under([what], problems),
  );
}

/**
 * A node that holds the result before it to a schema. It gives a value only if the schema changes that
 * result, which otherwise stays its own step's, with its claims and ports.
 */
export function checkOf(schema: z.ZodType, subject: Subject, lowering: Lowering): PlanNode {
  const checked = ({ input }: State): unknown => parsed(schema, input, { category: 'data', ...subject });
  const when = lowering.condition(
    (state: State) => firstDifference(checked(state), state.input) !== undefined,
  );
  return { kind: 'branch', id: 'checked_output', cases: [{ when, then: lowering.node('parsed', checked) }] };
}

const PLAIN_TYPES = new Set(['string', 'number', 'boolean', 'null', 'enum', 'literal', 'unknown', 'never']);
const PLAIN_HOLDERS = new Set(['object', 'array', 'record', 'tuple', 'union', 'optional', 'nullable']);
/** A text's format may have rules that its name does not tell, such as the protocols of a URL. */
const CODED_CHECKS = new Set<unknown>(['custom', 'overwrite', 'string_format']);

/** Whether the schema has no refinement, format, default or transform, which only parsing would apply. */
export function isAllInJsonSchema(schema: z.ZodType): boolean {
  let isPlain = true;
  z.toJSONSchema(schema, {
    io: 'input',
    unrepresentable: 'any',
    override({ zodSchema }) {
      const { type, checks = [] } = zodSchema._zod.def;
      const defs = [zodSchema._zod.def, ...checks.map(({ _zod }) => _zod.def)];
      const hasCode = defs.some((def) => 'check' in def && CODED_CHECKS.has(def.check));
      if (hasCode || !(PLAIN_TYPES.has(type) || PLAIN_HOLDERS.has(type))) isPlain = false;
    },
  });
  return isPlain;
}
