import { readJsonReply } from '../../../core/agents/reply-json.ts';
import type { PureFunction, State } from '../../../core/contracts/program.ts';
import { FabricError, type ErrorDetail } from '../../../core/errors/fabric-error.ts';
import { checkAgainst, typesMeant } from '../../../core/json-schema/check-against.ts';
import { jsonOrNothing } from '../../../core/values/json-or-text.ts';
import type { Json, JsonObject } from '../../../core/values/json.ts';
import { operands, undecided } from './predicate.ts';
import { lookUp, resolve } from './references.ts';

const MAX_DEPTH = 64;

/** The id of an agent step's turn, where a further node settles its output. */
export const TURN = 'agent-turn';

type Checked = { schema: JsonObject; file: string };

export const COMPOSITION_FUNCTIONS: Record<string, PureFunction> = {
  'promptpack.resolve': resolve,
  'promptpack.operands': operands,
  'promptpack.undecided': undecided,
  'promptpack.first_value': firstValue,
  'promptpack.step_reply': stepReply,
};

/** The value at the first of `paths` that has one, held to a schema if there is one. */
function firstValue(state: State, given: Json): Json {
  const { paths, check } = given as { paths: string[]; check?: Checked };
  for (const path of paths) {
    const found = lookUp(state, path);
    if ('value' in found) return conformed(found.value, `\${${path}}`, check);
  }
  return conformed(null, 'The output', check);
}

/** A turn that ends on a tool with nothing said beside the call has that tool's result as its reply. */
function stepReply(state: State, given: Json): Json {
  const { tool, check } = given as { tool?: string; check?: Checked };
  const { reply, calls } = state[TURN] as { reply: Json; calls: { tool: string; result: Json }[] };
  const call = reply === null || reply === '' ? calls.findLast((made) => made.tool === tool) : undefined;
  return { reply: conformed(call ? call.result : reply, 'The reply', check), calls };
}

/** A text that does not fit as it is may hold JSON that does. */
function conformed(value: Json, subject: string, check: Checked | undefined): Json {
  if (!check || misfits(value, check.schema).length === 0) return value;
  const parsed = typeof value === 'string' ? jsonIn(value) : value;
  const problems = misfits(parsed, check.schema);
  if (problems.length === 0) return parsed;
  throw new FabricError('data', `${subject} does not fit the schema "${check.file}".`, problems);
}

/** By the letter, any text fits a schema that has `required` but no `type`. Its author meant an object. */
function misfits(value: Json, schema: JsonObject): ErrorDetail[] {
  const problems = checkAgainst(schema, value);
  if (problems.length > 0 || typeof value !== 'string') return problems;
  const type = typesMeant(schema);
  return type.length > 0 ? checkAgainst({ type }, value) : [];
}

function jsonIn(text: string): Json {
  const fenced = /^```[\w-]*\n([^]*?)^```/m.exec(text)?.[1];
  const whole = jsonOrNothing(fenced ?? text);
  if (whole !== undefined) return whole;
  const read = readJsonReply({ text, tool_calls: [], finish_reason: null }, MAX_DEPTH);
  return 'value' in read ? read.value : text;
}
