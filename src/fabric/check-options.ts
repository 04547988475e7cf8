import { z } from 'zod';
import { errorFrom } from '../core/errors/fabric-error.ts';
import { validate } from '../core/errors/validate.ts';
import type { HostOptions } from './documents/host-code.ts';
import type { DocumentOptions } from './documents/open-document.ts';
import type { ProgramOptions } from './programs/start-program.ts';
import type { ResumeOptions, RunOptions } from './run-options.ts';
import type { FabricOptions } from './workspace.ts';

/** A schema for every option, so that the compiler keeps each list whole. */
export type Shape<Options> = Record<keyof Options, z.ZodType>;

const isInstance = (given: unknown): given is object =>
  typeof given === 'object' && given !== null && !Array.isArray(given);
const having = (method: string, message: string): z.ZodType =>
  z.custom((given) => isInstance(given) && typeof Reflect.get(given, method) === 'function', message);

const model = having('complete', 'Expected a model, which is an object with a "complete" method.');
const workflow = z.custom((given) => isInstance(given) && 'tree' in given, 'Expected a built workflow.');

export const text = z.string();
export const byName = z.custom(isInstance, 'Expected an object, with each value under its name.');
export const workflowOrModule = z.custom(
  (given) => typeof given === 'string' || isInstance(given),
  'Expected a workflow, or the path of its module.',
);

const CONTROLS = {
  cache: z.boolean(),
  model,
  signal: having('addEventListener', 'Expected an AbortSignal.'),
  onEvent: z.custom((given) => typeof given === 'function', 'Expected a function.'),
};

export const FABRIC_OPTIONS: Shape<FabricOptions> = {
  dir: text,
  home: text,
  model,
  workflows: z.array(workflow),
  engine: having('carry', 'Expected an engine, such as temporalEngine() from heddle/temporal.'),
  env: byName,
  cwd: text,
};

export const ASK_OPTIONS: Shape<RunOptions> = {
  inputs: byName,
  budget: byName,
  asOf: text,
  conversation: text,
  tenant: text,
  ...CONTROLS,
};

const functions = z.record(text, CONTROLS.onEvent);

export const HOST_OPTIONS: Shape<HostOptions> = {
  tools: z.union([text, functions], "Expected functions by name, or a module's path."),
  validators: functions,
  evals: functions,
  allowCommands: z.boolean(),
};

export const DOCUMENT_OPTIONS: Shape<DocumentOptions> = {
  ...HOST_OPTIONS,
  bind: z.record(text, text),
  seed: z.int().min(0),
};

export const RUN_OPTIONS: Shape<ProgramOptions> = {
  ...ASK_OPTIONS,
  payload: z.unknown(),
  params: byName,
  instruction: text,
};

export const RESUME_OPTIONS: Shape<ResumeOptions> = {
  answer: z.unknown(),
  question: text,
  program: workflowOrModule,
  ...HOST_OPTIONS,
  ...CONTROLS,
};

/** By entry and options. To make a schema costs many times more than to use it. */
const SCHEMAS = new Map<string, z.ZodType>();

/** Types do not reach JavaScript callers, and a misspelt `tenant` that was ignored would mix tenants' memory. */
export function checkOptions(entry: string, shape: Record<string, z.ZodType>, given: unknown = {}): void {
  const key = [entry, ...Object.keys(shape)].join();
  if (!SCHEMAS.has(key)) SCHEMAS.set(key, z.strictObject(shape).partial());
  const { problems } = validate(SCHEMAS.get(key)!, given);
  if (problems.length > 0) throw errorFrom('usage', problems, `The options of "${entry}" are not valid.`);
}
