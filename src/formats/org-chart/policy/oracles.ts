import { sha256 } from '../../../adapters/store/hash.ts';
import type { Formula } from '../../../core/contracts/formula.ts';
import type { PlanNode } from '../../../core/contracts/plan-tree.ts';
import type { ChartLowering } from '../lowering.ts';
import { askRole } from '../roles.ts';
import type { Oracle, Role } from '../schema.ts';
import { commandOracle, referencesOfFolder } from './command-oracle.ts';
import { historyKeeper, historyOracle } from './history-oracle.ts';
import { oraclesOf, type Thresholds } from './policy.ts';
import type { Source } from './scoring.ts';

/** An oracle that fails gives no score, and the work goes on. */
const TOLERANT = { on_error: { continue: true } };

interface Lowered {
  source: Source;
  node?: PlanNode;
}

/** The nodes that judge the attempt `work`, and where each oracle's signal is then found. */
export function lowerOracles(lowering: ChartLowering, name: string, role: Role): Lowered[] {
  return oraclesOf(role).map(({ oracle }, index) => {
    const number = index + 1;
    if (oracle.type === 'agent') return lowerReview(lowering, oracle.role ?? role.reportsTo, oracle, number);
    if (oracle.type === 'command') return lowerCommand(lowering, name, oracle, number);
    if (oracle.type !== 'history') return unscored(oracle.type, 'Heddle has no oracle of this type.');
    lowering.useTool(`${name}.history_${number}`, historyOracle(storeOf(lowering, name), oracle));
    return toolCall(name, 'history', number, { value: {} });
  });
}

function lowerReview(
  lowering: ChartLowering,
  by: string | undefined,
  oracle: Oracle,
  number: number,
): Lowered {
  if (by === undefined)
    return unscored('reviewer', 'The oracle names no role, and this one reports to nobody.');
  const id = `review_${number}`;
  const occasion = { to: 'reviewer', ...(oracle.rubric && { rubric: oracle.rubric }) };
  const task = { call: 'org-chart.policy_message', with: occasion };
  return {
    source: { review: id, by },
    node: { ...askRole(lowering, by, { id, task, decides: 'review' }), ...TOLERANT },
  };
}

function lowerCommand(lowering: ChartLowering, name: string, oracle: Oracle, number: number): Lowered {
  if (lowering.options.allowCommands !== true)
    return unscored('command', 'It was skipped, since commands are not allowed.', oracle.run);
  lowering.useTool(`${name}.command_${number}`, commandOracle(oracle, lowering.host.dir));
  return toolCall(name, 'command', number, {
    call: 'org-chart.cwd_values',
    with: referencesOfFolder(oracle.cwd),
  });
}

function toolCall(role: string, source: string, number: number, args: Formula): Lowered {
  const id = `${source}_${number}`;
  return {
    source: { tool: id, source },
    node: { kind: 'tool', id, tool: `${role}.${id}`, args, ...TOLERANT },
  };
}

function unscored(source: string, detail: string, by?: string): Lowered {
  return { source: { signal: { source, ...(by && { by }), score: null, detail } } };
}

/** Adds the assignment to the role's record, if a `history` oracle will read it. */
export function lowerRecord(
  lowering: ChartLowering,
  name: string,
  role: Role,
  limits: Thresholds,
): PlanNode[] {
  const readers = oraclesOf(role).flatMap(({ oracle }) => (oracle.type === 'history' ? [oracle] : []));
  if (readers.length === 0) return [];
  const tool = `${name}.record`;
  lowering.useTool(tool, historyKeeper(storeOf(lowering, name), readers));
  return [
    { kind: 'tool', id: 'record', tool, args: { call: 'org-chart.lesson', with: limits }, ...TOLERANT },
  ];
}

/** A chart with no name is known by its workflow. */
function storeOf({ chart }: ChartLowering, role: string): string {
  return JSON.stringify(['org-chart', chart.name ?? sha256(JSON.stringify(chart.workflow)), role]);
}
