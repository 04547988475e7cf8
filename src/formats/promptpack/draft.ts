import type { Formula } from '../../core/contracts/formula.ts';
import type { PlanNode } from '../../core/contracts/plan-tree.ts';
import type { ToolFunction } from '../../core/contracts/program.ts';
import type { ErrorDetail } from '../../core/errors/fabric-error.ts';
import { RESERVED_IDS } from '../../core/plan/tree-parts.ts';
import { own } from '../../core/values/json.ts';
import { MESSAGE as USER_MESSAGE } from './checks/functions.ts';
import { sessionEvals } from './checks/lower.ts';
import type { Entry } from './entry.ts';
import type { PackLowering } from './lowering.ts';
import { uncheckedLimits } from './prompts/media.ts';
import { forModel } from './prompts/overrides.ts';
import { lowerTurn } from './prompts/turn.ts';
import { checkDeclarations, type UsedPrompt } from './prompts/variables.ts';
import type { Prompt } from './schema.ts';
import { lowerWorkflow } from './workflow/lower.ts';

export type Source = Pick<PackLowering, 'pack' | 'host' | 'options'>;

/** Each delegation is written out in the tree, so members that call each other multiply with every level. */
const MAX_DELEGATIONS = 64;
const MESSAGE: Formula = { fill: '{{payload.result.message}}' };

/** An entry's nodes, with as many levels of delegation as `max_depth` and the tree's size allow. */
export function draftEntry(source: Source, entry: Entry): Draft {
  let draft = new Draft(source, entry, 1);
  while (draft.isCut && draft.levels < source.host.spec.budget.max_depth) {
    const deeper = new Draft(source, entry, draft.levels + 1);
    if (deeper.isTooLarge) {
      draft.warnings.push(cutShort(draft.levels, source.host.spec.budget.max_depth));
      break;
    }
    draft = deeper;
  }
  return draft;
}

function cutShort(levels: number, maxDepth: number): ErrorDetail {
  return {
    loc: ['agents', 'members'],
    type: 'delegation_cut',
    msg: `Delegation stops at depth ${levels}, not at the max_depth of ${maxDepth}: one more level would put over ${MAX_DELEGATIONS} delegations in the plan.`,
    hint: 'List in each prompt\'s "tools" only the members that it needs.',
  };
}

/** One lowering of an entry, and all that it came across. */
export class Draft {
  readonly nodes: PlanNode[];
  readonly tools = new Map<string, ToolFunction>();
  readonly prompts: UsedPrompt[] = [];
  readonly problems: ErrorDetail[] = [];
  readonly warnings: ErrorDetail[] = [];
  /** Whether the entry itself runs the workflow. */
  readonly isWorkflow: boolean;
  /** Whether some member is kept from delegating. */
  isCut = false;
  hasComponents = false;
  #delegations = 0;

  constructor(
    private readonly source: Source,
    entry: Entry,
    readonly levels: number,
  ) {
    this.isWorkflow = this.#stateOf(entry) !== undefined;
    this.nodes = this.#session(entry, MESSAGE, 0);
  }

  /** One level is only as large as the pack, so it is always allowed. */
  get isTooLarge(): boolean {
    return this.levels > 1 && this.#delegations > MAX_DELEGATIONS;
  }

  /** An entry's work on a message, and then the session evals of the prompts that it uses itself. */
  #session(entry: Entry, message: Formula, level: number): PlanNode[] {
    const prompts = new Set<Prompt>();
    const lowering = this.#lowering(level, prompts);
    const closing = (session: Formula): PlanNode[] => sessionEvals(lowering, session, [...prompts]);
    const state = this.#stateOf(entry);
    if (state !== undefined) return [lowerWorkflow(lowering, state, message, closing)];
    const turn = lowerTurn(lowering, entry.key, { id: idOf(entry.key), message, remembers: level === 0 });
    return [turn, ...closing({ fill: `{{${turn.id}.result}}` })];
  }

  #stateOf({ kind, key }: Entry): string | undefined {
    if (kind === 'agent') return own(this.source.pack.agents!.members, key)?.state;
    return kind === 'state' ? key : undefined;
  }

  #lowering(level: number, prompts: Set<Prompt>): PackLowering {
    return {
      ...this.source,
      isDelegated: level > 0,
      useTool: (name, fn) => void this.tools.set(name, fn),
      useComponent: () => void (this.hasComponents = true),
      report: (problem) => void this.problems.push(problem),
      warn: (warning) => void this.warnings.push(warning),
      usePrompt: (key, supplied) => {
        prompts.add(this.source.pack.prompts[key]!);
        this.#use(key, supplied);
      },
      delegate: (key, message) => this.#delegate(key, message, level + 1),
    };
  }

  #use(key: string, supplied: readonly string[]): void {
    if (this.prompts.some((one) => one.key === key && String(one.supplied) === String(supplied))) return;
    const { parts, problems } = forModel(this.source, key);
    const used = { key, prompt: this.source.pack.prompts[key]!, parts, supplied };
    this.prompts.push(used);
    this.problems.push(...problems, ...checkDeclarations(used));
    this.warnings.push(...uncheckedLimits(used));
  }

  #delegate(key: string, message: Formula, level: number): PlanNode | undefined {
    if (level > this.levels || this.isTooLarge) {
      this.isCut = true;
      return undefined;
    }
    this.#delegations++;
    const nodes = this.#session({ kind: 'agent', key }, message, level);
    if (nodes.length === 1) return nodes[0];
    return { kind: 'sequence', id: idOf(key), with: { [USER_MESSAGE]: message }, nodes };
  }
}

/** A prompt may have any key, but an id is part of a path, and must hide no name that its turn reads. */
function idOf(key: string): string {
  const id = key.replace(/\W/g, '_').replace(/^(?=\d|$)/, '_');
  return RESERVED_IDS.includes(id) ? `${id}_prompt` : id;
}
