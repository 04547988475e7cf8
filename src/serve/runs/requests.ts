import { z } from 'zod';
import { sha256 } from '../../adapters/store/hash.ts';
import type { KeyUse } from '../../adapters/store/served-runs.ts';
import { findUpload } from '../../adapters/store/uploads.ts';
import { budgetSchema } from '../../core/contracts/budget-schema.ts';
import type { StoredInput } from '../../core/contracts/run.ts';
import type { Budget } from '../../core/contracts/settings.ts';
import { errorFrom, under, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import { validate } from '../../core/errors/validate.ts';
import { draftPlan, withoutNullFields } from '../../core/plan/shape.ts';
import { isObject } from '../../core/values/json.ts';
import { byName, text, type Shape } from '../../fabric/check-options.ts';
import { givenJson } from '../../fabric/handlers/to-json.ts';
import type { Workspace } from '../../fabric/workspace.ts';
import { refusal } from './refusals.ts';
import type { ServedAnswer, ServedRequest } from './service.ts';

const MAX_KEY_CHARS = 255;

const SHAPE: Shape<ServedRequest> = {
  question: text,
  target: z.union([text, byName], 'Expected a name, or a plan.'),
  params: byName,
  payload: z.unknown(),
  inputs: byName,
  conversation: text,
  tenant: text,
  budget: budgetSchema.partial(),
  as_of: text,
};
const requestSchema = z.strictObject(SHAPE).partial();
const inputSchema = z.strictObject({ id: text, options: byName.optional() });

/** The request as it will be stored, if it has the shape of one. */
export function readRequest({ specs }: Workspace, given: ServedRequest): ServedRequest {
  refuse(validate(requestSchema, given).problems);
  const stated = Object.entries(given).filter(([, value]) => value !== undefined);
  return Object.fromEntries(stated.map(([name, value]) => [name, givenJson(value, name, specs.spec)]));
}

/** Refuses what a request may not ask of a server, and gives the uploads that it names. */
export function admitRequest({ home, specs }: Workspace, request: ServedRequest): StoredInput[] {
  const problems = [
    ...strayParts(request),
    ...malformedPlan(request),
    ...raisedCaps(specs.spec.budget, request.budget ?? {}),
  ];
  const inputs = Object.entries(request.inputs ?? {}).flatMap(([name, given]): StoredInput[] => {
    const loc = ['inputs', name];
    const input = typeof given === 'string' ? { id: given } : given;
    const misfits = validate(inputSchema, input).problems;
    problems.push(...under(loc, misfits));
    if (misfits.length > 0) return [];
    const upload = findUpload(home, input.id);
    if (upload)
      return [
        { name, file: upload.name, options: input.options ?? {}, hash: upload.hash, bytes: upload.bytes },
      ];
    const msg = `There is no upload ${JSON.stringify(input.id)}.`;
    problems.push({
      loc,
      type: 'unknown_input',
      msg,
      hint: 'Upload the file, and give the id that comes back.',
    });
    return [];
  });
  refuse(problems);
  return inputs;
}

function* strayParts(request: ServedRequest): Iterable<ErrorDetail> {
  if (request.target !== undefined) return;
  if (!request.question?.trim())
    yield { loc: ['question'], type: 'missing', msg: 'There is neither a question nor a target.' };
  for (const part of ['params', 'payload'] as const) {
    if (request[part] !== undefined)
      yield { loc: [part], type: 'extra_forbidden', msg: `Only a request with a target takes "${part}".` };
  }
}

/** Only its form: what its steps name and take is checked in the run, against the data. */
function malformedPlan({ target }: ServedRequest): Iterable<ErrorDetail> {
  return isObject(target) ? under(['target'], draftPlan(withoutNullFields(target), 'person').problems) : [];
}

function* raisedCaps(allowed: Budget, asked: Partial<Budget>): Iterable<ErrorDetail> {
  for (const [name, cap] of Object.entries(asked)) {
    const most = allowed[name as keyof Budget] ?? Infinity;
    if ((cap ?? Infinity) <= most) continue;
    const msg = `A request can only lower the budget, and ${name} is ${most} here.`;
    yield { loc: ['budget', name], type: 'budget_raised', msg };
  }
}

function refuse(problems: readonly ErrorDetail[]): void {
  if (problems.length > 0) throw errorFrom('usage', problems, 'The request is not valid.');
}

/** Each tenant has its own keys. The order of a request's fields means nothing, but that of its inputs does. */
export function keyUseOf(key: string, request: ServedRequest): KeyUse {
  return useOf(key, request.tenant, { ...request, inputs: Object.entries(request.inputs ?? {}) });
}

/** Each run has its own keys for answers. */
export function answerKeyUseOf(
  key: string,
  runId: string,
  { answer, typed, question }: ServedAnswer,
): KeyUse {
  return useOf(key, runId, { answer, typed, question });
}

function useOf(key: string, scope: string | undefined, request: object): KeyUse {
  if (key === '' || key.length > MAX_KEY_CHARS)
    throw refusal('value_error', `An idempotency key has from 1 to ${MAX_KEY_CHARS} characters.`);
  const sorted = (_: string, value: unknown): unknown =>
    isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  return {
    hash: sha256(JSON.stringify([scope ?? null, key])),
    request: sha256(JSON.stringify(request, sorted)),
  };
}

/** A follow-up must see the turn before it, so a conversation's runs go one at a time. */
export function laneOf({ conversation, tenant }: ServedRequest = {}): string | undefined {
  return conversation === undefined ? undefined : JSON.stringify([tenant ?? null, conversation]);
}
