import type { EmbedRequest, ModelRequest, ModelUsage } from '../contracts/model.ts';
import type { Budget, LlmSettings, ModelTraits } from '../contracts/settings.ts';
import { FabricError, type ErrorReport } from '../errors/fabric-error.ts';
import { own } from '../values/json.ts';
import type { Outcome } from './effects.ts';
import { boundPrompt } from './tokens.ts';

/** A call whose reply would be allowed fewer tokens than this is not worth its prompt. */
export const MIN_REPLY_TOKENS = 128;
const TOKENS_PER_PRICE = 1e6;

type Counted = 'max_agent_runs' | 'max_delegations' | 'max_llm_calls' | 'max_tool_calls';

interface Spend {
  tokens: number;
  cost: number;
}

export interface Reservation {
  /** The reply's allowance, which is less than was asked for when the budget is nearly spent. */
  maxTokens: number;
  /** The most that the call can use, which is charged if it is cut off. */
  bound: ModelUsage;
  /** Gives back what was reserved, and charges what was used. */
  settle(usage: ModelUsage): void;
}

export function budgetError(name: keyof Budget, limit: number, why = 'is spent'): ErrorReport {
  return FabricError.of('budget', {
    loc: ['budget', name],
    type: 'budget_exceeded',
    msg: `The budget ${name} = ${limit} ${why}.`,
    hint: `Raise budget.${name} in fabric.md.`,
  }).toJSON();
}

/** To the budget, an embedding is a call whose prompt is its texts, and that has no reply. */
export function asCall({ model, input }: EmbedRequest): ModelRequest {
  return {
    model,
    messages: input.map((content) => ({ role: 'user', content })),
    temperature: 0,
    max_tokens: 0,
  };
}

/** What a whole run has spent. Its refusals depend on timing, so a handler asks it and journals the answer. */
export class Ledger {
  readonly #counts = new Map<Counted, number>();
  readonly #spent: Spend = { tokens: 0, cost: 0 };
  readonly #reserved = new Set<Spend & { settled: Promise<void> }>();
  #exhausted: ErrorReport | undefined;

  constructor(
    private readonly budget: Budget,
    private readonly llm: LlmSettings,
  ) {}

  /** Once a model call has been refused, no further agent starts. */
  admit(depth: number): ErrorReport | undefined {
    if (this.#exhausted) return this.#exhausted;
    if (depth > this.budget.max_depth) return budgetError('max_depth', this.budget.max_depth, 'is reached');
    return depth === 0 ? this.take('max_agent_runs') : this.take('max_agent_runs', 'max_delegations');
  }

  /** Restores the refusal of a model call, which a resumed run finds in its journal. */
  exhaust(refusal: ErrorReport): void {
    this.#exhausted ??= refusal;
  }

  /** Takes one of each, or none if any is spent. */
  take(...names: Counted[]): ErrorReport | undefined {
    const spent = names.find((name) => (this.#counts.get(name) ?? 0) >= this.budget[name]);
    if (spent) return budgetError(spent, this.budget[spent]);
    for (const name of names) this.#counts.set(name, (this.#counts.get(name) ?? 0) + 1);
    return undefined;
  }

  /** An estimate may fall short, so a prompt that the endpoint did not count is charged at its ceiling. */
  charge(request: ModelRequest, usage: ModelUsage): void {
    const price = this.#priceOf(request.model);
    const { input_tokens: input, output_tokens: output } = usage;
    const margin = usage.estimated ? Math.max(0, boundPrompt(request) - input) : 0;
    this.#spent.tokens += input + margin + output;
    this.#spent.cost += (usage.cost_usd ?? costOf(price, input, output)) + costOf(price, margin, 0);
  }

  /** Waits for calls in flight before it cuts a reply's allowance or refuses, since they may leave room. */
  async reserve(request: ModelRequest): Promise<Outcome<Reservation>> {
    const price = this.#priceOf(request.model);
    if (this.budget.max_cost_usd !== null && !price) return { error: unknownPrice(request.model) };
    const prompt = boundPrompt(request);
    let room = this.#roomForReply(prompt, price);
    while (room.tokens < request.max_tokens && this.#reserved.size > 0) {
      await Promise.race([...this.#reserved].map(({ settled }) => settled));
      room = this.#roomForReply(prompt, price);
    }
    const why = `leaves no room for a call whose prompt may take ${prompt} tokens`;
    const error =
      room.tokens < Math.min(MIN_REPLY_TOKENS, request.max_tokens)
        ? budgetError(room.name, this.budget[room.name]!, why)
        : this.take('max_llm_calls');
    this.#exhausted ??= error;
    return error
      ? { error }
      : { value: this.#hold(request, prompt, Math.min(room.tokens, request.max_tokens)) };
  }

  #hold(request: ModelRequest, prompt: number, maxTokens: number): Reservation {
    const price = this.#priceOf(request.model);
    const cost = costOf(price, prompt, maxTokens);
    let release = (): void => {};
    const held = { tokens: prompt + maxTokens, cost, settled: new Promise<void>((done) => (release = done)) };
    this.#reserved.add(held);
    return {
      maxTokens,
      bound: {
        input_tokens: prompt,
        output_tokens: maxTokens,
        cost_usd: price ? cost : null,
        estimated: true,
      },
      settle: (usage) => {
        this.charge(request, usage);
        this.#reserved.delete(held);
        release();
      },
    };
  }

  #roomForReply(
    prompt: number,
    price: ModelTraits['price'],
  ): { tokens: number; name: 'max_tokens' | 'max_cost_usd' } {
    const used = (part: keyof Spend): number =>
      [...this.#reserved].reduce((sum, held) => sum + held[part], this.#spent[part]);
    const byTokens = (this.budget.max_tokens ?? Infinity) - used('tokens') - prompt;
    const money = (this.budget.max_cost_usd ?? Infinity) - used('cost') - costOf(price, prompt, 0);
    const byCost = money < 0 ? -1 : price?.output ? Math.floor(money / costOf(price, 0, 1)) : Infinity;
    return byTokens <= byCost
      ? { tokens: byTokens, name: 'max_tokens' }
      : { tokens: byCost, name: 'max_cost_usd' };
  }

  #priceOf(model: string): ModelTraits['price'] {
    return own(this.llm.models, model)?.price;
  }
}

function costOf(price: ModelTraits['price'], input: number, output: number): number {
  return price ? (input * price.input + output * price.output) / TOKENS_PER_PRICE : 0;
}

function unknownPrice(model: string): ErrorReport {
  return FabricError.of('budget', {
    loc: ['budget', 'max_cost_usd'],
    type: 'unknown_price',
    msg: `The run has a cost budget, but the price of the model "${model}" is unknown.`,
    hint: `State it in fabric.md, in US dollars per million tokens: llm.models.${model}.price: {input: 0.15, output: 0.6}.`,
  }).toJSON();
}
