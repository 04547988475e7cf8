import type { Evidence } from '../../contracts/answer.ts';
import type { ModelTask, Tool } from '../../contracts/model-task.ts';
import type { Attachment, Message, ModelReply, ModelRequest } from '../../contracts/model.ts';
import type { PlanNode } from '../../contracts/plan-tree.ts';
import type { Purpose } from '../../contracts/run.ts';
import { toolsOf } from '../../context/check.ts';
import { Context, type Composed } from '../../context/context.ts';
import type { ErrorDetail } from '../../errors/fabric-error.ts';
import { REFERENCE_GUIDE } from '../../grounding/describe.ts';
import type { Outcome } from '../../runtime/effects.ts';
import { orFailure } from '../../runtime/formula.ts';
import type { Execution } from '../../runtime/graph.ts';
import { failed, isFinished, type NodeOutcome } from '../../runtime/outcome.ts';
import { withoutRawRows, type Reported } from '../answers/citable.ts';
import { namesAround } from '../answers/evidence.ts';
import type { Grounds } from '../answers/ground-fields.ts';
import { describeSchema, formatFor } from '../answers/output-schema.ts';
import { callModel } from '../call-model.ts';
import { converse, type Tuning, type Verdict } from '../converse.ts';
import { callThroughGate } from '../gate.ts';
import { describeInputs } from '../prompts/inputs.ts';
import { roomFor, section, sections } from '../prompts/layout.ts';
import { readTextReply } from '../reply-json.ts';
import { canCompute, hasComponents, holdsComputed } from './computes.ts';
import { byRules, byStopping, byReply, withCalls } from './endings.ts';
import type { Findings } from './findings.ts';
import { applyCheck, judgeReply, type Said } from './judge-reply.ts';
import { NO_OFFER, offerOf } from './offer.ts';
import { Rounds } from './rounds.ts';
import { Toolbox } from './toolbox.ts';

const MAY_CITE =
  'To state a result exactly, you may write its reference, as in {{<call>.result.<key>}}, and code fills it in.';
const NO_MORE_TOOLS: Message = {
  role: 'user',
  content: 'No more tools can be called. Reply now from the results so far, and say what is still open.',
};
const TOOL_REQUIRED: ErrorDetail = { loc: [], type: 'tool_required', msg: 'Call a tool before you reply.' };

export type Task = Omit<ModelTask<PlanNode>, 'system' | 'prompt' | 'history' | 'attachments' | 'cite'>;

/** A task's texts, and what its reply may draw on before any tool is called. */
export interface Briefing {
  purpose: Purpose;
  /** What an endpoint calls the output's schema. */
  name: string;
  system: string;
  /** The user's message alone, which rules read and memories keep. */
  message: string;
  /** All that is sent as the user's message. */
  prompt: string;
  history?: Message[];
  attachments?: Attachment[];
  evidence: Evidence;
  /** The user's own words, whose numbers a tool call may use. */
  question: string;
  findings: Findings;
}

function tuningOf({ model, temperature, max_attempts: attempts }: Task): Tuning {
  return { model, temperature, max_retries: attempts };
}

/** One reply from a model, after any tool calls that it makes. */
export function runLoop(
  task: Task,
  briefing: Briefing,
  execution: Execution,
): Promise<NodeOutcome | Reported> {
  return new ToolLoop(task, briefing, execution).run();
}

class ToolLoop {
  readonly #context: Context<Tool<PlanNode>>;
  readonly #toolbox: Toolbox;
  readonly #rounds: Rounds;
  #offer = NO_OFFER;

  constructor(
    private readonly task: Task,
    private readonly briefing: Briefing,
    private readonly execution: Execution,
  ) {
    const { resolver, place } = execution;
    const { message: prompt, findings, question } = briefing;
    const complete = (messages: Message[]): Promise<Outcome<string>> => this.#complete(messages);
    this.#context = new Context(task.injections ?? [], { resolver, place, prompt, complete });
    this.#toolbox = new Toolbox(
      toolsOf(task).map(([tool]) => tool),
      execution,
    );
    this.#rounds = new Rounds({ task, execution, context: this.#context, findings, question });
  }

  async run(): Promise<NodeOutcome> {
    const outcome = await orFailure(this.execution.place.frame.path, async () => {
      const ended = await this.#converse();
      if (!isFinished(ended)) return ended;
      await this.#context.close(ended.answer?.text ?? '');
      const sources = { ...this.#context.evidence.sources, ...this.briefing.findings.sources };
      const whole = this.task.report_calls ? withCalls(ended, this.#rounds.succeeded) : ended;
      return { ...whole, sources: withoutRawRows(sources, ended.answer) } satisfies Reported;
    });
    return { ...outcome, undo: this.#rounds.undo };
  }

  async #converse(): Promise<NodeOutcome> {
    const { task, briefing } = this;
    const { place } = this.execution;
    const said = await converse<NodeOutcome>(place, {
      purpose: briefing.purpose,
      tuning: tuningOf(task),
      system: this.#system(),
      prompt: sections(hasComponents(task) ? await this.#describeInputs() : '', briefing.prompt),
      json: task.output && formatFor(briefing.name, task.output, task.grounding),
      send: (request) => this.#send(request),
      judge: (reply) => this.#judge(reply),
    });
    if ('value' in said) return said.value;
    // Rules can neither fill in a schema nor be sure to pass a check.
    const canFallBack = said.error.category === 'llm_output' && task.grounding && !task.output && !task.check;
    return (
      (canFallBack && (await byRules(place, briefing.findings.outcomes, said.error))) ||
      failed(place.frame.path, said.error)
    );
  }

  #system(): string {
    const { output, grounding } = this.task;
    // With nothing computed to refer to, the author's text is sent as it was written.
    const canCite =
      canCompute(this.task) || Object.values(this.briefing.findings.sources).some(holdsComputed);
    const guide = grounding ? REFERENCE_GUIDE : canCite ? MAY_CITE : '';
    return sections(this.briefing.system, output ? describeSchema(output, grounding) : '', guide);
  }

  async #describeInputs(): Promise<string> {
    const { place, resolver } = this.execution;
    const room = roomFor(place, this.briefing.purpose, this.task, 'inputs');
    return section('Inputs', await describeInputs(place, resolver.scope.inputs, this.briefing.message, room));
  }

  async #send({ messages: plain, json, ...settings }: ModelRequest): Promise<Outcome<ModelReply>> {
    const { task, briefing } = this;
    const { place, resolver } = this.execution;
    const composed = await this.#compose(plain);
    const isSpent = this.#rounds.spent !== undefined;
    if (isSpent || task.tool_choice === 'none') this.#offer = NO_OFFER;
    else {
      const ownFirst = await this.#toolbox.open([...(task.tools ?? []), ...composed.tools]);
      this.#offer = offerOf(ownFirst, composed.readSkill, place.run.spec, this.#offer);
    }
    const tools = this.#offer.definitions;
    const request: ModelRequest = {
      ...settings,
      messages: isSpent && this.#rounds.count > 0 ? [...composed.messages, NO_MORE_TOOLS] : composed.messages,
      ...(task.max_tokens !== undefined && { max_tokens: task.max_tokens }),
      ...(task.sampling && { sampling: task.sampling }),
      // An endpoint that holds a reply to JSON leaves it no way to call a tool.
      ...(tools.length > 0 ? { tools } : json && { json }),
      ...(this.#mustCall() && { tool_choice: 'required' }),
      ...this.#reveal(),
    };
    return callThroughGate(place, briefing.purpose, request, task.gate, resolver.scope);
  }

  async #compose(plain: readonly Message[]): Promise<Composed<Tool<PlanNode>>> {
    const { history = [], attachments } = this.briefing;
    const start = plain[0]!.role === 'system' ? 1 : 0;
    return this.#context.compose({
      round: this.#rounds.count + 1,
      returned: this.#rounds.latest.map(({ tool, outcome }) => ({ tool, result: outcome.result })),
      system: start > 0 ? plain[0] : undefined,
      history,
      prompt: attachments?.length ? { ...plain[start]!, attachments } : plain[start]!,
      transcript: plain.slice(start + 1),
    });
  }

  /** Only until a call succeeds, or the model could never reply. With `stop_on` it need not. */
  #mustCall(): boolean {
    const { tool_choice: choice, stop_on: stops } = this.task;
    const isOwed = Boolean(stops?.length) || this.#rounds.succeeded.length === 0;
    return choice === 'required' && isOwed && this.#offer.names.length > 0;
  }

  /** Text is shown as it is written only when nothing in it can be refused or filled in. */
  #reveal(): Pick<ModelRequest, 'reveal'> {
    const { output, grounding, check, gate } = this.task;
    if (output) return { reveal: 'nothing' };
    if (grounding || check || gate?.after?.length || this.briefing.findings.outcomes.size > 0) return {};
    return Object.keys(this.#grounds('').sources).length === 0 ? { reveal: 'all' } : {};
  }

  async #judge(reply: ModelReply): Promise<Verdict<NodeOutcome>> {
    if (reply.tool_calls.length > 0) return this.#callTools(reply);
    if (this.#mustCall()) return { problems: [TOOL_REQUIRED] };
    const said = await this.#read(reply);
    return 'value' in said ? { value: byReply(this.execution.place, said.value) } : said;
  }

  async #callTools(reply: ModelReply): Promise<Verdict<NodeOutcome>> {
    const { spent } = this.#rounds;
    if (spent) return { error: spent };
    const called = await this.#rounds.run(reply, this.#offer);
    if ('error' in called) return called;
    const stop = this.#rounds.latest.find(({ tool }) => this.task.stop_on?.includes(tool));
    if (!stop) return { called: called.value };
    const { place } = this.execution;
    if (!this.task.report_calls) return { value: await byStopping(place, stop) };
    // What was written beside the call is the reply if it passes, since there is no round left to mend it in.
    const said = reply.text ? await this.#read(reply) : undefined;
    const silence = { result: this.task.output ? null : '', answer: { text: '', claims: [] }, origins: [] };
    return { value: byReply(place, said && 'value' in said ? said.value : silence) };
  }

  async #read(reply: ModelReply): Promise<{ value: Said } | { problems: ErrorDetail[] }> {
    const { output, check } = this.task;
    const { place, resolver } = this.execution;
    const said = judgeReply(place, reply, output, this.#grounds(reply.text));
    return check && 'value' in said ? applyCheck(place, check, said.value, resolver.scope) : said;
  }

  #grounds(text: string): Grounds {
    const { evidence, findings } = this.briefing;
    const injected = this.#context.evidence;
    return {
      sources: { ...evidence.sources, ...injected.sources, ...findings.sources },
      quotable: [...evidence.quotable, ...injected.quotable],
      columns: [...evidence.columns, ...namesAround(this.execution.place, findings.values).columns],
      names: [...evidence.names, ...findings.idsFor(text)],
      lenient: !this.task.grounding,
    };
  }

  /** A memory's own call, such as for a summary. */
  async #complete(messages: Message[]): Promise<Outcome<string>> {
    const { place } = this.execution;
    return converse(place, {
      purpose: 'prompt',
      tuning: { model: this.task.model },
      system: '',
      prompt: '',
      send: (request) => {
        const own = {
          ...request,
          messages: [...messages, ...request.messages.slice(1)],
          reveal: 'nothing' as const,
        };
        return callModel(place, 'prompt', own);
      },
      judge: readTextReply,
    });
  }
}
