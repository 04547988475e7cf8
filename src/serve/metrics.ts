import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { RunEvent } from '../core/contracts/events.ts';
import type { RunResult } from '../core/contracts/run.ts';
import { evalScores } from '../formats/promptpack/checks/scores.ts';
import type { ServeContext } from './context.ts';

const SECONDS = [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600];
const SCORES = [0, 0.25, 0.5, 0.75, 0.9, 1, 2, 3, 4, 5, 10];

/** One server's metrics. No label holds a caller's text, so their number is bounded. */
export class Metrics {
  readonly #registry = new Registry();
  readonly contentType = this.#registry.contentType;
  readonly #runs = this.#counter('runs_total', 'Runs that came to rest, by status.', 'status');
  readonly #steps = this.#counter('steps_total', 'Finished steps, by status.', 'status');
  readonly #calls = this.#counter('model_calls_total', 'Calls of a model.', 'model', 'outcome');
  readonly #tokens = this.#counter('tokens_total', 'Tokens, input and output.', 'model', 'direction');
  readonly #cost = this.#counter('cost_usd_total', 'Spend, where the price is known.', 'model');
  readonly #replaced = this.#counter('threads_replaced_total', 'Threads that were stopped or lost.');
  readonly #queued = this.#gauge('runs_queued', 'Runs that wait for their turn.');
  readonly #running = this.#gauge('runs_running', 'Runs in progress.');
  readonly #busy = this.#gauge('threads_busy', 'Threads that are computing.');
  readonly #waiting = this.#gauge('thread_jobs_waiting', 'Jobs that wait for a thread.');
  readonly #memory = this.#gauge(
    'resident_memory_bytes',
    "Of the server's own process, without its threads'.",
  );
  readonly #runTime = this.#histogram(
    'run_duration_seconds',
    'From start or resume to rest.',
    SECONDS,
    'status',
  );
  readonly #httpTime = this.#histogram(
    'http_request_duration_seconds',
    'Until the reply starts.',
    SECONDS,
    'route',
    'status',
  );
  readonly #scores = this.#histogram('eval_score', "Scores of PromptPacks' evals.", SCORES, 'eval');
  readonly #startedAt = new Map<string, number>();

  observe(runId: string, event: RunEvent): void {
    if (event.type === 'run_started' || event.type === 'run_resumed')
      this.#startedAt.set(runId, performance.now());
    else if (event.type === 'step_finished') this.#steps.inc({ status: event.status });
    else if (event.type === 'model_finished' && !event.replayed) {
      const { model, usage, error } = event;
      this.#calls.inc({ model, outcome: error === null ? 'ok' : 'error' });
      this.#tokens.inc({ model, direction: 'input' }, usage.input_tokens);
      this.#tokens.inc({ model, direction: 'output' }, usage.output_tokens);
      if (usage.cost_usd) this.#cost.inc({ model }, usage.cost_usd);
    } else if (event.type === 'run_finished') {
      const since = this.#startedAt.get(runId);
      if (since !== undefined) this.#runTime.observe({ status: event.status }, secondsSince(since));
      this.#startedAt.delete(runId);
    }
  }

  observeEvals(result: RunResult): void {
    for (const { eval: id, score } of evalScores(result))
      if (score !== null) this.#scores.observe({ eval: id }, score);
  }

  observeRequest(route: string, status: number, since: number): void {
    this.#httpTime.observe({ route, status }, secondsSince(since));
  }

  text({ service, pool }: ServeContext): Promise<string> {
    const { queued, running, finished } = service.stats();
    const { busy, waiting, replaced } = pool.stats();
    this.#runs.reset();
    for (const [status, count] of Object.entries(finished)) this.#runs.inc({ status }, count);
    this.#replaced.reset();
    this.#replaced.inc(replaced);
    this.#queued.set(queued);
    this.#running.set(running);
    this.#busy.set(busy);
    this.#waiting.set(waiting);
    this.#memory.set(process.memoryUsage.rss());
    return this.#registry.metrics();
  }

  #counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ name: `heddle_${name}`, help, labelNames, registers: [this.#registry] });
  }

  #gauge(name: string, help: string): Gauge {
    return new Gauge({ name: `heddle_${name}`, help, registers: [this.#registry] });
  }

  #histogram(name: string, help: string, buckets: number[], ...labelNames: string[]): Histogram {
    return new Histogram({ name: `heddle_${name}`, help, buckets, labelNames, registers: [this.#registry] });
  }
}

function secondsSince(since: number): number {
  return (performance.now() - since) / 1000;
}
