import type { Program } from '../../core/contracts/program.ts';
import type { RunResult } from '../../core/contracts/run.ts';
import type { FabricSpec } from '../../core/contracts/settings.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { checkTree } from '../../core/plan/check-tree.ts';
import type { Json, JsonObject } from '../../core/values/json.ts';
import { givenJson } from '../handlers/to-json.ts';
import { budgetOf, cappedBy, type RunOptions } from '../run-options.ts';
import { startRun } from '../start-run.ts';
import { refuseBrokenSettings } from '../targets.ts';
import type { Workspace } from '../workspace.ts';
import type { OpenProgram } from './open-program.ts';

/** The spec under which each built workflow's tree, which cannot change, last passed its check. */
const PASSED = new WeakMap<Program['tree'], FabricSpec>();

export interface ProgramOptions extends RunOptions {
  payload?: unknown;
  /** The payload's fields, in place of `payload`. */
  params?: JsonObject | undefined;
  /** The payload, unless there is another. */
  instruction?: string | undefined;
}

/** A wrong tree or payload is refused before any run starts. */
export async function startProgram(
  workspace: Workspace,
  { program, file, source }: OpenProgram,
  options: ProgramOptions,
): Promise<RunResult> {
  const { spec } = workspace.specs;
  const { name, tree, functions, tools, origin, warnings = [] } = program;
  refuseBrokenSettings(workspace);
  refuseBrokenTree(program, spec);

  const plain = (value: unknown): Json => givenJson(value, 'payload', spec);
  const given = plain(payloadOf(options, program));
  const payload = program.admit ? plain(program.admit(given)) : given;
  const conversation = options.conversation ?? program.conversationOf?.(payload);
  // The run follows the tree as the journal will hold it.
  const stored = JSON.parse(JSON.stringify(tree)) as typeof tree;
  const target = {
    kind: 'tree' as const,
    tree: stored,
    name,
    payload,
    ...(source && { source }),
    ...(origin && !source && { origin }),
    ...(warnings.length > 0 && { warnings }),
  };
  const question = options.instruction || (typeof payload === 'string' ? payload : '');
  const budget = cappedBy(budgetOf(spec.budget, options), program.budget);
  return startRun(
    workspace,
    target,
    question,
    { ...options, conversation, budget },
    { functions, tools, file },
  );
}

function refuseBrokenTree({ name, tree }: Program, spec: FabricSpec): void {
  if (PASSED.get(tree) === spec) return;
  const problems = checkTree(tree, spec);
  if (problems.length > 0) throw new FabricError('spec', `The workflow "${name}" cannot be run.`, problems);
  if (Object.isFrozen(tree)) PASSED.set(tree, spec);
}

function payloadOf(
  { payload, params = {}, instruction }: ProgramOptions,
  { payloadSchema }: Program,
): unknown {
  const hasParams = Object.keys(params).length > 0;
  if (payload === undefined)
    return hasParams ? params : instruction || (payloadSchema?.type === 'object' ? {} : null);
  if (!hasParams) return payload;
  const msg = 'A workflow takes a payload or params, not both.';
  throw FabricError.of('usage', { loc: ['params'], type: 'extra_forbidden', msg });
}
