import type { Condition, Formula } from '../core/contracts/formula.ts';
import type { Tool } from '../core/contracts/model-task.ts';
import type { PlanNode } from '../core/contracts/plan-tree.ts';
import type { ProgramCode, PureFunction, ToolFunction } from '../core/contracts/program.ts';
import { errorFrom, FabricError, under, type ErrorDetail } from '../core/errors/fabric-error.ts';
import { checkCondition } from '../core/expressions/condition.ts';
import { parseExpression } from '../core/expressions/parse.ts';
import { isObject, type Json, type Key } from '../core/values/json.ts';
import { formatKeyPath } from '../core/values/key-path.ts';
import { isRunnable } from './block.ts';
import { AS_NODE, AS_TOOL, type Injectable, type Lowering, type Test, type ToolLike } from './lowering.ts';

/** What all the places of one workflow gather. */
interface Gathered {
  functions: Map<string, PureFunction>;
  /** How many functions are named after each id. */
  counts: Map<string, number>;
  tools: Map<string, { owner: object; run: ToolFunction }>;
  /** A tool that is offered twice names the same functions, which is how it is told from two of one name. */
  offered: { given: ToolLike; context: Lowering['context']; tool: Tool<PlanNode> }[];
  problems: ErrorDetail[];
}

/** Runs `lower`, and gives what it made with the code that it registered. Throws every problem at once. */
export function lowerAll<T>(name: string, lower: (lowering: Lowering) => T): ProgramCode & { made: T } {
  const gathered: Gathered = {
    functions: new Map(),
    counts: new Map(),
    tools: new Map(),
    offered: [],
    problems: [],
  };
  const made = lower(new Lowerer(gathered, [], 'workflow', []));
  const { functions, tools, problems } = gathered;
  if (problems.length > 0) throw errorFrom('spec', problems, `The workflow "${name}" is not valid.`);
  return {
    made,
    functions: Object.freeze(Object.fromEntries(functions)),
    tools: Object.freeze(Object.fromEntries([...tools].map(([tool, { run }]) => [tool, run]))),
  };
}

class Lowerer implements Lowering {
  constructor(
    private readonly gathered: Gathered,
    private readonly loc: readonly Key[],
    private readonly id: string,
    readonly context: readonly Injectable<never>[],
  ) {}

  formula(given: unknown): Formula {
    if (typeof given === 'function') return { call: this.#register(given as PureFunction) };
    if (isRunnable(given))
      this.problem('misplaced_block', 'A block cannot be a value.', 'Make it a step, and read its result.');
    else if (isJson(given, [])) return { value: JSON.parse(JSON.stringify(given)) as Json };
    else this.problem('not_json', 'JSON cannot hold this value.', 'Give plain data, or a function.');
    return { value: null };
  }

  condition(given: Test<never>): Condition {
    if (typeof given === 'function')
      return { call: this.#register(strictly(given as unknown as PureFunction, this.loc)) };
    if (typeof given !== 'string') {
      this.problem(
        'condition_type',
        'This is no condition.',
        'Give a function of the state, or an expression.',
      );
      return { call: '' };
    }
    try {
      const expression = parseExpression(given);
      this.gathered.problems.push(...under(this.loc, checkCondition(expression)));
      return expression;
    } catch (error) {
      if (!FabricError.is(error)) throw error;
      this.gathered.problems.push(...under(this.loc, error.details));
      return { call: '' };
    }
  }

  tool(given: ToolLike): Tool<PlanNode> {
    if (typeof given === 'object' && given !== null && AS_TOOL in given) return this.#offer(given);
    const hint =
      'Wrap a function in tool({ name, description, input, run }), or a block in tool({ …, step }).';
    this.problem('tool_type', 'This is no tool.', hint);
    return { name: '', component: '' };
  }

  node(id: string, given: unknown): PlanNode {
    const inner = new Lowerer(this.gathered, this.loc, id, this.context);
    if (isRunnable(given)) return given[AS_NODE](id, inner);
    if (typeof given === 'function') return { kind: 'value', id, value: inner.formula(given) };
    const isUnbuilt = isObject(given) && 'build' in given;
    const hint = isUnbuilt ? 'End the workflow with .build().' : 'Give a block, or a function of the state.';
    this.problem('step_type', 'This is no step.', hint);
    return { kind: 'value', id, value: { value: null } };
  }

  effect(name: string, owner: object, run: ToolFunction): void {
    const known = this.gathered.tools.get(name);
    if (!known) this.gathered.tools.set(name, { owner, run });
    else if (known.owner !== owner)
      this.problem('duplicate_tool', `Two tools are named "${name}".`, 'Rename one, or use one tool twice.');
  }

  at(...keys: Key[]): Lowering {
    return new Lowerer(this.gathered, [...this.loc, ...keys], this.id, this.context);
  }

  withContext(context: readonly Injectable<never>[]): Lowering {
    return new Lowerer(this.gathered, this.loc, this.id, context);
  }

  problem(type: string, msg: string, hint?: string): void {
    const { problems } = this.gathered;
    const place = formatKeyPath(this.loc);
    const isKnown = problems.some((known) => known.msg === msg && formatKeyPath(known.loc) === place);
    if (!isKnown) problems.push({ loc: this.loc, type, msg, hint });
  }

  #offer(given: ToolLike): Tool<PlanNode> {
    const { offered } = this.gathered;
    const known = offered.find((one) => one.given === given && one.context === this.context);
    if (known) return known.tool;
    const tool = given[AS_TOOL](this);
    offered.push({ given, context: this.context, tool });
    return tool;
  }

  /** Named after its node, and counted, so that a name is the same in every process and short at any depth. */
  #register(code: PureFunction): string {
    const { counts, functions } = this.gathered;
    const count = (counts.get(this.id) ?? 0) + 1;
    counts.set(this.id, count);
    const name = count === 1 ? this.id : `${this.id}#${count}`;
    functions.set(name, code);
    return name;
  }
}

/** The text "no" is truthy, so only true, false or nothing may decide. */
function strictly(test: PureFunction, loc: readonly Key[]): PureFunction {
  const checked = (value: unknown): boolean => {
    if (typeof value === 'boolean' || value === null || value === undefined) return value === true;
    const found = typeof value === 'object' ? 'a list or an object' : `a ${typeof value}`;
    throw FabricError.of('execution', {
      type: 'condition_type',
      msg: `The condition at ${formatKeyPath(loc)} gave ${found}, not true or false.`,
      hint: 'Compare it with something. For a yes or a no, use ask(question, { answer: z.boolean() }).',
    });
  };
  return (...args) => {
    const value = test(...args);
    return value instanceof Promise ? value.then(checked) : checked(value);
  };
}

function isJson(value: unknown, around: readonly unknown[]): boolean {
  if (typeof value === 'number') return Number.isFinite(value);
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return true;
  if (around.includes(value)) return false;
  const within = [...around, value];
  if (Array.isArray(value)) return value.every((item) => isJson(item, within));
  if (Object.prototype.toString.call(value) !== '[object Object]') return false;
  return Object.values(value as object).every((field) => field === undefined || isJson(field, within));
}
