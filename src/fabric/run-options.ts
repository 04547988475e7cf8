import { z } from 'zod';
import { budgetSchema } from '../core/contracts/budget-schema.ts';
import type { Model } from '../core/contracts/model.ts';
import type { RunEvent } from '../core/contracts/events.ts';
import type { Program } from '../core/contracts/program.ts';
import type { Pending, StoredInput } from '../core/contracts/run.ts';
import type { Budget } from '../core/contracts/settings.ts';
import { FabricError, under } from '../core/errors/fabric-error.ts';
import { validate } from '../core/errors/validate.ts';
import type { Json } from '../core/values/json.ts';
import type { HostOptions } from './documents/host-code.ts';
import type { Input } from './inputs.ts';

export interface RunOptions {
  /** The first table is also `data`. A Map keeps names such as "2024" in order, as an object does not. */
  inputs?: Record<string, Input> | Map<string, Input> | undefined;
  /** Replaces parts of the fabric's budget for this run. */
  budget?: { [Cap in keyof Budget]?: Budget[Cap] | undefined } | undefined;
  /** The run's date, as YYYY-MM-DD. By default, today. */
  asOf?: string | undefined;
  /** Any text. Runs that share it see each other's inputs, plans and claims. */
  conversation?: string | undefined;
  /** Any text. Memory is never shared between tenants. */
  tenant?: string | undefined;
  /** With false, the step cache is neither read nor written. */
  cache?: boolean | undefined;
  model?: Model | undefined;
  /** Aborting it cancels work in flight, and the run ends as `cancelled`. */
  signal?: AbortSignal | undefined;
  onEvent?: ((event: RunEvent) => void) | undefined;
}

/** What a host that queues runs has settled for one. It is no part of the library's options. */
export interface Hosting {
  runId: string;
  /** Inputs whose bytes the host has stored, and keeps from being pruned. */
  stored: readonly StoredInput[];
  /** Called when the request has passed every check. If it throws, nothing is stored and no run starts. */
  onChecked?: () => void;
}

export interface HostedOptions extends RunOptions {
  hosting?: Hosting | undefined;
}

/** A resumed run keeps the inputs, budget and date that it started with. */
export interface ResumeOptions
  extends HostOptions, Pick<RunOptions, 'cache' | 'model' | 'signal' | 'onEvent'> {
  /** Refused unless the run is waiting for one that it fits. A function is given the question. */
  answer?: Json | ((question: Pending) => Json) | undefined;
  /** The path of the question that `answer` is for, or its end. Needed when several are waiting. */
  question?: string | undefined;
  /** The run's workflow, or its module as `FILE[#export]`. */
  program?: Program | string | undefined;
}

export function budgetOf(base: Budget, { budget = {} }: RunOptions): Budget {
  const stated = Object.entries(budget).filter(([, value]) => value !== undefined);
  if (stated.length === 0) return base;
  const { value, problems } = validate(budgetSchema, { ...base, ...Object.fromEntries(stated) });
  if (!value) throw new FabricError('usage', 'The budget is not valid.', under(['budget'], problems));
  return value;
}

/** A program's own caps can only lower a run's. */
export function cappedBy(budget: Budget, caps: Partial<Budget> = {}): Budget {
  const lower = Object.entries(caps).filter(
    ([name, cap]) => typeof cap === 'number' && cap < (budget[name as keyof Budget] ?? Infinity),
  );
  return { ...budget, ...Object.fromEntries(lower) };
}

export function dateOf({ asOf }: RunOptions): string {
  if (asOf === undefined) {
    const now = new Date();
    return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  }
  if (z.iso.date().safeParse(asOf).success) return asOf;
  const msg = `${JSON.stringify(asOf)} is not a date.`;
  throw FabricError.of('usage', {
    loc: ['as_of'],
    type: 'value_error',
    msg,
    hint: 'Write it as YYYY-MM-DD.',
  });
}
