import { BREAKER_OPEN } from '../../core/contracts/gate.ts';
import type { BreakerSettings, Model, ModelOutcome, ModelRequest } from '../../core/contracts/model.ts';
import type { FabricSpec } from '../../core/contracts/settings.ts';
import { FabricError, type ErrorReport } from '../../core/errors/fabric-error.ts';
import { Ledger, type Reservation } from '../../core/runtime/budget.ts';
import type { Outcome } from '../../core/runtime/effects.ts';

/** These blame one request, and say nothing of the alias's health. */
const BAD_REQUEST: ReadonlySet<number> = new Set([400, 413, 422]);

interface Health {
  failures: number;
  lastFailureAt: number;
  isProbed: boolean;
}

/** How each alias has fared of late, across runs. A request's own settings say whether that stops it. */
export class Breakers {
  readonly #byAlias = new Map<string, Health>();

  constructor(private readonly now = (): number => performance.now()) {}

  /** Closed, it lets every call in; open, none; half-open, one at a time. Gives what to call afterwards. */
  admit(alias: string, { failures, cooldown_ms: cooldown }: BreakerSettings): Outcome<() => void> {
    const health = this.#healthOf(alias);
    if (health.failures < failures) return { value: () => {} };
    if (health.isProbed || this.now() - health.lastFailureAt < cooldown) return { error: open(alias) };
    health.isProbed = true;
    return { value: () => void (health.isProbed = false) };
  }

  note(alias: string, outcome: ModelOutcome): void {
    const health = this.#healthOf(alias);
    if ('reply' in outcome) health.failures = 0;
    else if (isUnhealthy(outcome))
      [health.failures, health.lastFailureAt] = [health.failures + 1, this.now()];
  }

  watching(model: Model): Model {
    return {
      ...(model.embed && { embed: model.embed.bind(model) }),
      complete: async (request, options) => {
        const outcome = await model.complete(request, options);
        this.note(request.model, outcome);
        return outcome;
      },
    };
  }

  #healthOf(alias: string): Health {
    const health = this.#byAlias.get(alias) ?? { failures: 0, lastFailureAt: 0, isProbed: false };
    this.#byAlias.set(alias, health);
    return health;
  }
}

/**
 * Asks the breaker where the budget is asked: once the call has its turn, and before anything is spent.
 * A refusal is the effect's outcome, so the journal holds it.
 */
export class GuardedLedger extends Ledger {
  constructor(
    { budget, llm }: FabricSpec,
    private readonly breakers: Breakers,
  ) {
    super(budget, llm);
  }

  override async reserve(request: ModelRequest): Promise<Outcome<Reservation>> {
    if (!request.breaker) return super.reserve(request);
    const admitted = this.breakers.admit(request.model, request.breaker);
    if ('error' in admitted) return admitted;
    const leave = admitted.value;
    const reserved = await super.reserve(request);
    if ('error' in reserved) {
      leave();
      return reserved;
    }
    const settle: Reservation['settle'] = (usage) => {
      leave();
      reserved.value.settle(usage);
    };
    return { value: { ...reserved.value, settle } };
  }
}

function isUnhealthy({ error, status, retry }: Exclude<ModelOutcome, { reply: unknown }>): boolean {
  if (retry) return retry.after_ms !== 0;
  return status === undefined ? error.details[0]?.type === 'connection_error' : !BAD_REQUEST.has(status);
}

function open(alias: string): ErrorReport {
  return FabricError.of('dependency', {
    type: BREAKER_OPEN,
    msg: `"${alias}" has failed too often in a row, so it was not called.`,
    hint: 'Try again after the cooldown, or give the gate another alias to fall back on.',
  }).toJSON();
}
