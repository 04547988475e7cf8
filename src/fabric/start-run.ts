import { basename, dirname } from 'node:path';
import type { BlobStore } from '../adapters/store/blobs.ts';
import { readTurns } from '../adapters/store/conversations.ts';
import { journalFile, newRunId, prepareHome } from '../adapters/store/home.ts';
import { JOURNAL_FORMAT, type StartEntry } from '../adapters/store/journal-format.ts';
import { JournalWriter } from '../adapters/store/journal-writer.ts';
import { withRunLock } from '../adapters/store/locks.ts';
import { linkWorkflow } from '../adapters/store/workflow-link.ts';
import type { ProgramCode } from '../core/contracts/program.ts';
import { isUnfinished, type RunRequest, type RunResult, type RunTarget } from '../core/contracts/run.ts';
import { driveRun, versionsOf, workshopOf } from './drive-run.ts';
import { storeInput } from './inputs.ts';
import { suitedToPorts } from './json-ports.ts';
import { rememberTurn } from './remember-turn.ts';
import { budgetOf, dateOf, type HostedOptions } from './run-options.ts';
import { specBytes } from './spec-bytes.ts';
import type { Workspace } from './workspace.ts';

/** Only the latest turns reach a prompt, so only they are recorded with a run. */
const TURNS_KEPT = 4;
const OVERRIDES = new Set(['skill_replaced', 'guidance_only']);

/** Stores all that a run depends on, then runs it. */
export async function startRun(
  workspace: Workspace,
  target: RunTarget,
  question: string,
  options: HostedOptions,
  program?: ProgramCode & { file?: string | undefined },
): Promise<RunResult> {
  const { home, specs } = workspace;
  const { hosting } = options;
  const spec = { ...specs.spec, budget: budgetOf(specs.spec.budget, options) };
  const asOf = dateOf(options);
  hosting?.onChecked?.();
  prepareHome(home);
  const now = new Date();
  const runId = hosting?.runId ?? newRunId(now);
  return withRunLock(home, runId, async (blobs) => {
    const model = options.model ?? workspace.model;
    const { inputs, conversation } = storeContext(workspace, blobs, options);
    const request: RunRequest = {
      target: withCodeNames(target, program),
      question,
      inputs: inputs.map((input) => suitedToPorts(input, target, spec)),
      as_of: asOf,
      has_model: model !== undefined,
      ...overridesIn(workspace),
      ...(conversation && { conversation }),
      ...(options.tenant !== undefined && { tenant: options.tenant }),
    };
    const { bytes, hash } = specBytes(specs.spec, spec.budget);
    const start: StartEntry = {
      type: 'start',
      format: JOURNAL_FORMAT,
      run_id: runId,
      started_at: now.toISOString(),
      versions: versionsOf(workspace),
      spec: blobs.put([bytes], hash),
      request,
    };
    const workshop = workshopOf(workspace, spec, blobs, program);
    if (program?.file) linkWorkflow(workspace, runId, program.file);
    const journal = JournalWriter.begin(journalFile(home, runId), blobs, start);
    const result = await driveRun(workspace, { start, workshop, journal, blobs }, { ...options, model });
    if (program && isUnfinished(result)) workspace.unfinished.set(runId, program);
    rememberTurn(home, request, result);
    return result;
  });
}

function withCodeNames(target: RunTarget, program: ProgramCode | undefined): RunTarget {
  if (target.kind !== 'tree' || !program) return target;
  const code = { functions: Object.keys(program.functions), tools: Object.keys(program.tools) };
  return code.functions.length + code.tools.length > 0 ? { ...target, code } : target;
}

function overridesIn({ specs }: Workspace): Pick<RunRequest, 'overrides'> {
  const found = specs.warnings.flatMap(({ type, file, msg }) =>
    file && OVERRIDES.has(type) ? [[basename(dirname(file)), msg] as const] : [],
  );
  return found.length > 0 ? { overrides: Object.fromEntries(found) } : {};
}

/** The given inputs, with the files and the turns that a conversation carries. */
function storeContext(
  workspace: Workspace,
  blobs: BlobStore,
  { inputs = {}, conversation: id, tenant, hosting }: HostedOptions,
): Pick<RunRequest, 'inputs' | 'conversation'> {
  const given = (inputs instanceof Map ? [...inputs] : Object.entries(inputs)).map(([name, input]) =>
    storeInput(workspace, blobs, name, input),
  );
  given.push(...(hosting?.stored ?? []));
  if (id === undefined) return { inputs: given };
  const earlier = readTurns(workspace.home, id, tenant);
  const carried = earlier
    .at(-1)
    ?.inputs.filter(({ name, hash }) => !given.some((one) => one.name === name || one.hash === hash));
  return {
    inputs: [...given, ...(carried ?? [])],
    conversation: { id, turns: earlier.slice(-TURNS_KEPT).map(({ turn }) => turn) },
  };
}
