import { formattedValues, withDefaults } from '../../core/contracts/params.ts';
import { FabricError, under, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import { parseExpression } from '../../core/expressions/parse.ts';
import type { Inspect, Inspection } from '../../core/plan/checking.ts';
import { referenceIn } from '../../core/plan/references.ts';
import type { Workspace } from '../workspace.ts';
import { isBuiltInSkill } from './built-in.ts';

/** What is wrong with a call whatever the data holds. */
const BAD_CALLS = new Set(['unknown_function', 'wrong_arguments']);

/** Lint has no data, so it checks a step's expressions and leaves their columns to the run. */
export function inspectExpressions(workspace: Workspace): Inspect {
  return async (step) => ({ problems: await problemsOf(workspace, step), outputs: {} });
}

async function problemsOf(workspace: Workspace, step: Inspection): Promise<ErrorDetail[]> {
  const { specs } = workspace;
  const written = [...formattedValues(step.skill.params, step.params)].flatMap(({ loc, format, value }) =>
    format === 'expression' && typeof value === 'string' && !referenceIn(value) ? [{ loc, value }] : [],
  );
  const unparsed = written.flatMap(({ loc, value }) => [
    ...under(['params', ...loc], syntaxProblems(value, specs.spec.limits.expression_chars)),
  ]);
  // Only a component knows its functions, and lint runs no component of the user's.
  const canAsk = step.complete && step.skill.runtime === 'code' && isBuiltInSkill(specs, step.skill.name);
  return canAsk && written.length > 0 ? [...unparsed, ...(await badCalls(workspace, step))] : unparsed;
}

function syntaxProblems(source: string, maxChars: number): ErrorDetail[] {
  try {
    parseExpression(source, maxChars);
    return [];
  } catch (error) {
    if (!FabricError.is(error)) throw error;
    return error.details;
  }
}

async function badCalls({ code }: Workspace, { skill, params }: Inspection): Promise<ErrorDetail[]> {
  const { module } = await code.component(skill.name);
  const stated = Object.fromEntries(Object.entries(params).filter(([, value]) => !referenceIn(value)));
  const known = structuredClone(withDefaults(skill.params, stated));
  try {
    const predicted = module.predict?.({ params: known, inputs: {}, modelWritten: false });
    return (predicted?.problems ?? []).filter(({ type }) => BAD_CALLS.has(type));
  } catch {
    // A prediction may trip on a reference, which is still text. The run then checks what it could not.
    return [];
  }
}
