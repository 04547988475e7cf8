import type { Formula } from '../../core/contracts/formula.ts';
import type { PlanNode } from '../../core/contracts/plan-tree.ts';
import type { ToolFunction } from '../../core/contracts/program.ts';
import type { ErrorDetail } from '../../core/errors/fabric-error.ts';
import { RESERVED_IDS } from '../../core/plan/tree-parts.ts';
import { own } from '../../core/values/json.ts';
import { sessionEvals } from './checks/lower.ts';
import type { Entry } from './entry.ts';
import type { PackLowering } from './lowering.ts';
import { uncheckedLimits } from './prompts/media.ts';
import { forModel } from './prompts/overrides.ts';
import { lowerTurn } from './prompts/turn.ts';
import { checkDeclarations, type UsedPrompt } from './prompts/variables.ts';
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
    const lowering = this.#lowering(0);
    const closing = (session: Formula): PlanNode[] =>
      sessionEvals(lowering, session, [...new Set(this.prompts.map(({ prompt }) => prompt))]);
    const state = this.#stateOf(entry);
    this.isWorkflow = state !== undefined;
    if (state !== undefined) {
      this.nodes = [lowerWorkflow(lowering, state, MESSAGE, closing)];
    } else {
      const turn = this.#lower(lowering, entry, MESSAGE, true);
      this.nodes = [turn, ...closing({ fill: `{{${turn.id}.result}}` })];
    }
  }

  /** One level is only as large as the pack, so it is always allowed. */
  get isTooLarge(): boolean {
    return this.levels > 1 && this.#delegations > MAX_DELEGATIONS;
  }

  #lower(lowering: PackLowering, entry: Entry, message: Formula, remembers: boolean): PlanNode {
    const state = this.#stateOf(entry);
    if (state !== undefined) return lowerWorkflow(lowering, state, message);
    return lowerTurn(lowering, entry.key, { id: idOf(entry.key), message, remembers });
  }

  #stateOf({ kind, key }: Entry): string | undefined {
    if (kind === 'agent') return own(this.source.pack.agents!.members, key)?.state;
    return kind === 'state' ? key : undefined;
  }

  #lowering(level: number): PackLowering {
    return {
      ...this.source,
      isDelegated: level > 0,
      useTool: (name, fn) => void this.tools.set(name, fn),
      useComponent: () => void (this.hasComponents = true),
      report: (problem) => void this.problems.push(problem),
      warn: (warning) => void this.warnings.push(warning),
      usePrompt: (key, supplied) => this.#use(key, supplied),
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
    return this.#lower(this.#lowering(level), { kind: 'agent', key }, message, false);
  }
}

/** A prompt may have any key, but an id is part of a path, and must hide no name that its turn reads. */
function idOf(key: string): string {
  const id = key.replace(/\W/g, '_').replace(/^(?=\d|$)/, '_');
  return RESERVED_IDS.includes(id) ? `${id}_prompt` : id;
}
