import {
  context,
  SpanKind,
  SpanStatusCode,
  trace,
  type Attributes,
  type Context,
  type Span,
} from '@opentelemetry/api';
import type { EmbedOutcome, Model, ModelCallOptions, ModelOutcome } from '../../core/contracts/model.ts';
import type { RunEvent } from '../../core/contracts/events.ts';
import type { RunOutcome, RunRequest } from '../../core/contracts/run.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import type { EffectPort } from '../../core/runtime/effects.ts';
import { HEDDLE_VERSION } from '../code/installation.ts';
import {
  capturesContent,
  embedAttributes,
  errorType,
  requestAttributes,
  responseAttributes,
} from './attributes.ts';

/** The last part of a path: a child, an iteration or an effect. */
const LAST_PART = /(?:^|[/[:])[^/[:]*$/;
/** The conventions' name for an error of no known type. */
const OTHER_ERROR = '_OTHER';

export interface TracedRun {
  runId: string;
  request: RunRequest;
  isResumed: boolean;
  env: Readonly<Record<string, string | undefined>>;
  wasCached(path: string): boolean;
}

/** An agent or a step that has started. In a resumed run it gets a span only once it does live work. */
interface Scope {
  path: string;
  name: string;
  attributes: Attributes;
  span?: Span;
  failure?: string | undefined;
}

/** One run's spans. Parents come from paths, so they are right however the work is interleaved. */
export class RunTracer {
  readonly #tracer = trace.getTracer('heddle', HEDDLE_VERSION);
  readonly #outer = context.active();
  readonly #scopes = new Map<string, Scope>();
  readonly #shared: Attributes;
  readonly #root: Span;

  constructor(private readonly run: TracedRun) {
    const { target, conversation } = run.request;
    const name = 'name' in target ? target.name : 'plan';
    this.#shared = { 'heddle.run.id': run.runId, 'gen_ai.conversation.id': conversation?.id };
    const attributes = {
      ...this.#shared,
      'gen_ai.operation.name': 'invoke_workflow',
      'gen_ai.workflow.name': name,
      'heddle.run.resumed': run.isResumed,
    };
    this.#root = this.#tracer.startSpan(`invoke_workflow ${name}`, { attributes }, this.#outer);
  }

  observe(event: RunEvent): void {
    switch (event.type) {
      case 'agent_started':
        return this.#open(event.path, 'invoke_agent', event.agent, {
          'gen_ai.provider.name': 'heddle',
          'gen_ai.agent.name': event.agent,
        });
      case 'step_started':
        return this.#open(event.path, 'execute_tool', event.component, {
          'gen_ai.tool.name': event.component,
          'gen_ai.tool.type': 'function',
        });
      case 'agent_finished':
      case 'step_finished':
        return this.#close(event.path, event.status);
      default:
    }
  }

  /** Makes the agent's or the step's span the active one, so that a component's own spans go under it. */
  port(live: EffectPort): EffectPort {
    return {
      perform: async (effect, interrupts) => {
        const { path, kind } = effect;
        const scope = this.#scopeAbove(path);
        const outcome = await context.with(this.#within(scope), () => live.perform(effect, interrupts));
        if (scope && 'error' in outcome) scope.failure = errorType(outcome.error);
        if (kind === 'compute') scope?.span?.setAttribute('heddle.cached', this.run.wasCached(path));
        return outcome;
      },
    };
  }

  model(model: Model): Model {
    const withContent = capturesContent(this.run.env);
    const embed = model.embed?.bind(model);
    const traced: Model = {
      complete: (request, options) =>
        this.#call(requestAttributes(request, withContent), options, () => model.complete(request, options)),
    };
    if (embed)
      traced.embed = (request, options) =>
        this.#call(embedAttributes(request), options, () => embed(request, options));
    return traced;
  }

  async #call<Outcome extends ModelOutcome | EmbedOutcome>(
    own: Attributes,
    { path, signal }: ModelCallOptions,
    send: () => Promise<Outcome>,
  ): Promise<Outcome> {
    const name = [own['gen_ai.operation.name'], own['gen_ai.request.model']].join(' ');
    const attributes = { ...this.#shared, 'heddle.path': path, ...own };
    const parent = this.#within(this.#scopeAbove(path));
    const span = this.#tracer.startSpan(name, { kind: SpanKind.CLIENT, attributes }, parent);
    try {
      const outcome = await context.with(trace.setSpan(parent, span), send);
      span.setAttributes(responseAttributes(outcome, capturesContent(this.run.env)));
      end(span, 'error' in outcome ? errorType(outcome.error) : undefined);
      return outcome;
    } catch (error) {
      end(span, signal.aborted ? 'cancelled' : typeOfThrown(error));
      throw error;
    }
  }

  finish({ status, errors: [error] }: RunOutcome): void {
    this.#root.setAttribute('heddle.status', status);
    this.#endAll(status === 'ok' || !error ? undefined : errorType(error));
  }

  fail(error: unknown): void {
    this.#endAll(typeOfThrown(error));
  }

  #endAll(failure: string | undefined): void {
    for (const { span } of [...this.#scopes.values()].reverse()) if (span) end(span, failure);
    end(this.#root, failure);
  }

  #open(path: string, operation: string, subject: string, own: Attributes): void {
    const attributes = { ...this.#shared, 'heddle.path': path, 'gen_ai.operation.name': operation, ...own };
    const scope = { path, name: `${operation} ${subject}`, attributes };
    this.#scopes.set(path, scope);
    if (!this.run.isResumed) this.#spanOf(scope);
  }

  #close(path: string, status: string): void {
    const { span, failure = OTHER_ERROR } = this.#scopes.get(path) ?? {};
    this.#scopes.delete(path);
    if (span) end(span.setAttribute('heddle.status', status), status === 'failed' ? failure : undefined);
  }

  #scopeAbove(path: string): Scope | undefined {
    const above = path.replace(LAST_PART, '');
    return above === '' ? undefined : (this.#scopes.get(above) ?? this.#scopeAbove(above));
  }

  #spanOf(scope: Scope): Span {
    const { path, name, attributes } = scope;
    return (scope.span ??= this.#tracer.startSpan(
      name,
      { attributes },
      this.#within(this.#scopeAbove(path)),
    ));
  }

  #within(scope: Scope | undefined): Context {
    return trace.setSpan(this.#outer, scope ? this.#spanOf(scope) : this.#root);
  }
}

function end(span: Span, failure: string | undefined): void {
  if (failure !== undefined)
    span.setAttribute('error.type', failure).setStatus({ code: SpanStatusCode.ERROR });
  span.end();
}

function typeOfThrown(error: unknown): string {
  return FabricError.is(error) ? errorType(error.toJSON()) : OTHER_ERROR;
}
