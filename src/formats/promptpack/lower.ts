import { PLAN_TREE_VERSION } from '../../core/contracts/plan-tree.ts';
import type { Program } from '../../core/contracts/program.ts';
import { describeDetail, errorFrom, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import { suggest } from '../../core/errors/suggest.ts';
import type { FormatHost, FormatOptions } from '../format.ts';
import { draftEntry, type Source } from './draft.ts';
import { chooseEntry, defaultEntry, entriesOf } from './entry.ts';
import { functions } from './functions.ts';
import { admitPayload } from './prompts/admit.ts';
import type { Pack } from './schema.ts';
import { workflowBudget } from './workflow/rules.ts';

/** The program for the chosen prompt, agent or state. Throws all that keeps it from running. */
export function lowerPack(pack: Pack, host: FormatHost, options: FormatOptions): Program {
  const source = { pack, host, options };
  const draft = draftEntry(source, chooseEntry(pack, options.entry));
  const problems = distinct([...strayBindings(source), ...draft.problems]);
  if (problems.length > 0) throw errorFrom('usage', problems, `The pack "${pack.id}" cannot run yet.`);
  return {
    name: pack.id,
    description: pack.description ?? pack.name,
    tree: {
      version: PLAN_TREE_VERSION,
      root: { kind: 'sequence', id: 'root', nodes: draft.nodes },
      ...(draft.isWorkflow && { answer: 'reply' }),
    },
    functions,
    tools: Object.fromEntries(draft.tools),
    admit: (payload) => admitPayload(pack, draft.prompts, payload, draft.hasComponents),
    ...(draft.isWorkflow && { budget: workflowBudget(pack.workflow!) }),
    warnings: distinct(draft.warnings).map(describeDetail),
  };
}

/** What would stop or mar a run of the chosen entry. In a pack with no entry, of any prompt. */
export function checkBindings(pack: Pack, host: FormatHost, options: FormatOptions = {}): ErrorDetail[] {
  const source = { pack, host, options };
  const entry = options.entry === undefined ? defaultEntry(pack) : chooseEntry(pack, options.entry);
  const drafts = (entry ? [entry] : entriesOf(pack)).map((one) => draftEntry(source, one));
  const found = drafts.flatMap(({ problems, warnings }) => [...problems, ...warnings]);
  return distinct([...strayBindings(source), ...found]);
}

function* strayBindings({ pack, options }: Source): Iterable<ErrorDetail> {
  const known = [...Object.keys(pack.tools), ...Object.values(pack.prompts).flatMap(({ tools }) => tools)];
  for (const key of Object.keys(options.bind ?? {}).filter((name) => !known.includes(name))) {
    const msg = `The pack has no tool "${key}" to bind.`;
    yield { loc: ['tools'], type: 'unknown_tool', msg, hint: suggest(key, known) };
  }
}

/** A prompt or a tool is met once for each place that uses it. */
function distinct(details: readonly ErrorDetail[]): ErrorDetail[] {
  return [...new Map(details.map((detail) => [describeDetail(detail), detail])).values()];
}
