import type { ModelTask, Tool } from '../../contracts/model-task.ts';
import type { Message, ModelReply } from '../../contracts/model.ts';
import type { PlanNode } from '../../contracts/plan-tree.ts';
import { READ_SKILL, type Context } from '../../context/context.ts';
import { describeError, FabricError, type ErrorReport } from '../../errors/fabric-error.ts';
import type { Outcome } from '../../runtime/effects.ts';
import { leftBehind, type Execution } from '../../runtime/graph.ts';
import { isFinished, type Finished, type NodeOutcome, type Undo } from '../../runtime/outcome.ts';
import { allOf } from '../../runtime/place.ts';
import { fingerprint } from '../../values/fingerprint.ts';
import { firstDifference, type JsonObject } from '../../values/json.ts';
import { clip } from '../prompts/layout.ts';
import { callTool, type Calling } from './call-tool.ts';
import { countCall } from './count-call.ts';
import type { Findings } from './findings.ts';
import type { Offer } from './offer.ts';
import { readCalls, type ReadCall } from './read-calls.ts';

const DEFAULT_ROUNDS = 10;
export const DEFAULT_CALLS_PER_ROUND = 16;
/** So many rounds in a row with the same calls and the same results show that the model is stuck. */
const MAX_SAME_ROUNDS = 3;
const MAX_ERROR_CHARS = 4000;

export interface Succeeded {
  id: string;
  tool: string;
  args: JsonObject;
  outcome: Finished;
}

interface RoundParts {
  task: Pick<ModelTask<PlanNode>, 'max_rounds' | 'max_calls_per_round' | 'quota'>;
  execution: Execution;
  context: Context<Tool<PlanNode>>;
  findings: Findings;
  question: string;
}

/** How one call ended: with a node's outcome, or with only something to tell the model. */
type Ended = { id: string; args: JsonObject; outcome: NodeOutcome } | Outcome<string>;

/** The tool calls of one task, round by round. */
export class Rounds {
  count = 0;
  readonly succeeded: Succeeded[] = [];
  /** Those of the last round. */
  latest: Succeeded[] = [];
  readonly undo: Undo = [];
  readonly #uses = new Map<string, number>();
  #previous: unknown;
  #sameRounds = 0;
  #quotaUsed = 0;

  constructor(private readonly parts: RoundParts) {}

  /** Why no more tools may be called, if that is so. */
  get spent(): ErrorReport | undefined {
    const limit = this.parts.task.max_rounds ?? DEFAULT_ROUNDS;
    if (this.#sameRounds >= MAX_SAME_ROUNDS) {
      const msg = `The model made the same calls ${MAX_SAME_ROUNDS} times in a row, and would not reply without tools.`;
      return FabricError.of('agent', { type: 'no_progress', msg }).toJSON();
    }
    if (this.count < limit) return undefined;
    const msg = `The model still called tools when max_rounds = ${limit} was spent.`;
    const hint = 'Raise max_rounds, or narrow the task.';
    return FabricError.of('agent', { loc: ['max_rounds'], type: 'too_many_rounds', msg, hint }).toJSON();
  }

  /** Makes a reply's calls side by side, and gives that reply and their results as messages. */
  async run(reply: ModelReply, offered: Offer): Promise<Outcome<Message[]>> {
    const { task, execution, context, findings, question } = this.parts;
    const calls = readCalls(reply, {
      round: ++this.count,
      offered: offered.names,
      maxCalls: task.max_calls_per_round ?? DEFAULT_CALLS_PER_ROUND,
      maxDepth: execution.place.run.spec.limits.json_depth,
    });
    const { execute, resolver } = execution;
    // Findings grow only once all have ended, so no call sees another of its own round.
    const sources: Calling['sources'] = () => ({ ...context.evidence.sources, ...findings.sources });
    const calling = { execute, scope: resolver.scope, earlier: findings.outcomes, sources, question };
    const ended = await allOf(calls.map((call) => this.#start(call, offered, calling)));
    for (const one of ended) if ('outcome' in one && one.outcome.undo) this.undo.push(...one.outcome.undo);
    const error = ended.map(errorOf).find((report) => report && endsTheTask(report));
    if (error) return { error };

    this.#noteRepeat(calls, ended);
    this.latest = [];
    const messages: Message[] = [
      { role: 'assistant', content: reply.text, tool_calls: calls.map(({ echo }) => echo) },
    ];
    for (const [index, { echo }] of calls.entries())
      messages.push({
        role: 'tool',
        tool_call_id: echo.id,
        content: await this.#takeIn(echo.name, ended[index]!),
      });
    this.succeeded.push(...this.latest);
    return { value: messages };
  }

  /** Its frame is made before anything is awaited, so its path depends on its position alone. */
  async #start(call: ReadCall, { tools }: Offer, calling: Calling): Promise<Ended> {
    if ('problem' in call) return { error: FabricError.of('params', call.problem).toJSON() };
    const { args, echo } = call;
    const { place } = this.parts.execution;
    const tool = tools.get(echo.name);
    if (!tool) return this.#readSkill(args);
    const refusal = this.#takeFromQuota(tool.name);
    if (refusal) return { error: refusal };
    const id = this.#nextId(tool.name);
    // In a later attempt the model may make the same calls in another order.
    const at = { ...place, frame: place.frame.child(id, fingerprint([tool.name, args])) };
    const outcome = await callTool({ id, tool, args, place: at }, calling);
    return { id, args, outcome: await leftBehind(outcome, place) };
  }

  #takeFromQuota(tool: string): ErrorReport | undefined {
    const { quota } = this.parts.task;
    if (!quota?.tools.includes(tool) || ++this.#quotaUsed <= quota.calls) return undefined;
    const msg = `One turn may make at most ${quota.calls} calls, so this one was not made.`;
    const hint = 'Go on with the results that you have.';
    return FabricError.of('params', { type: 'too_many_calls', msg, hint }).toJSON();
  }

  async #readSkill(args: JsonObject): Promise<Outcome<string>> {
    const { place } = this.parts.execution;
    const at = { ...place, frame: place.frame.child(this.#nextId(READ_SKILL)) };
    const [error, read] = await Promise.all([countCall(at), this.parts.context.readSkill(args.name)]);
    if (error) return { error };
    place.run.emit({ type: 'tool_called', path: at.frame.path, tool: READ_SKILL, args });
    return read;
  }

  #nextId(tool: string): string {
    const name = tool.replace(/\W/g, '_').replace(/^(?=\d)/, '_');
    let count = (this.#uses.get(name) ?? 0) + 1;
    const { findings, context } = this.parts;
    const isTaken = (id: string): boolean =>
      findings.holds(id) || Object.hasOwn(context.evidence.sources, id);
    while (isTaken(`${name}_${count}`)) count++;
    this.#uses.set(name, count);
    return `${name}_${count}`;
  }

  async #takeIn(tool: string, ended: Ended): Promise<string> {
    if ('value' in ended) return ended.value;
    if (!('outcome' in ended) || !isFinished(ended.outcome)) {
      const error = errorOf(ended);
      return error
        ? `Error: ${clip(describeError(error), MAX_ERROR_CHARS)}`
        : 'It was skipped, and has no result.';
    }
    const { id, args, outcome } = ended;
    this.latest.push({ id, tool, args, outcome });
    this.parts.execution.resolver.used.set(outcome.path, outcome.basis);
    return this.parts.findings.add(id, outcome);
  }

  #noteRepeat(calls: readonly ReadCall[], ended: readonly Ended[]): void {
    const round = calls.map((call, index) => {
      const one = ended[index]!;
      const result = 'outcome' in one && isFinished(one.outcome) ? one.outcome.result : errorOf(one)?.message;
      return [call.echo.name, 'args' in call ? call.args : null, result];
    });
    this.#sameRounds = firstDifference(round, this.#previous) ? 1 : this.#sameRounds + 1;
    this.#previous = round;
  }
}

function errorOf(ended: Ended): ErrorReport | undefined {
  const holder = 'outcome' in ended ? ended.outcome : ended;
  return 'error' in holder ? holder.error : undefined;
}

/** A model that is too deep to delegate can still answer by itself. No other budget comes back. */
function endsTheTask({ category, details }: ErrorReport): boolean {
  return category === 'cancelled' || (category === 'budget' && details[0]?.loc.at(-1) !== 'max_depth');
}
