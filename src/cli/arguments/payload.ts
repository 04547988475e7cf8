import { readJson } from '../../adapters/code/core-pack/json-reader.ts';
import type { Program } from '../../core/contracts/program.ts';
import type { ParamSpec } from '../../core/contracts/skill.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { suggest } from '../../core/errors/suggest.ts';
import { isObject, own, type Json, type JsonObject } from '../../core/values/json.ts';
import type { Workspace } from '../../fabric/workspace.ts';
import { parseParams } from './params.ts';
import { bytesAt } from './run-options.ts';
import { usageError } from './usage-error.ts';

export interface PayloadFlags {
  payload?: string;
  param?: string[] | undefined;
}

/** Reads `--payload`, with each `--param` laid over it. Undefined if there is neither. */
export async function parsePayload(
  flags: PayloadFlags,
  { payloadSchema }: Program,
  workspace: Workspace,
): Promise<Json | undefined> {
  const whole = flags.payload === undefined ? undefined : await readPayload(flags.payload, workspace);
  if (flags.param === undefined) return whole;
  if (whole !== undefined && !isObject(whole))
    throw usageError(
      'bad_flag',
      '--param sets a field, but --payload is not an object.',
      'Give one of them.',
    );
  const fields = fieldsOf(payloadSchema);
  const params = parseParams(flags.param, fields ?? {});
  // A schema drops a field that it does not know, so a slip would leave the default in force.
  const stray =
    fields && !payloadSchema?.additionalProperties && Object.keys(params).find((name) => !own(fields, name));
  if (stray)
    throw usageError(
      'extra_forbidden',
      `The payload has no field "${stray}".`,
      suggest(stray, Object.keys(fields)),
    );
  return { ...whole, ...params };
}

/** The file that `--payload @FILE` names, as a list of one or none. */
export function payloadFileOf({ payload }: PayloadFlags): string[] {
  return payload?.startsWith('@') ? [payload.slice(1)] : [];
}

function fieldsOf({ properties }: JsonObject = {}): Record<string, ParamSpec> | undefined {
  return isObject(properties) ? (properties as unknown as Record<string, ParamSpec>) : undefined;
}

async function readPayload(text: string, workspace: Workspace): Promise<Json> {
  const [path] = payloadFileOf({ payload: text });
  const bytes = path === undefined ? Buffer.from(text) : await bytesAt(path, workspace);
  // These are JSON, though no file of data is only one of them.
  if (/^\s*(true|false|null)\s*$/.test(text)) return JSON.parse(text) as Json;
  const file = { name: path ?? '--payload', bytes, options: {}, limits: workspace.specs.spec.limits };
  const { value, warnings: [doubt] = [] } = await readJson(file).catch(asUsageError);
  // A repeated key or a rounded id would be acted on, so what only warns in data refuses here.
  if (doubt !== undefined) throw usageError('bad_flag', doubt, 'Mend the payload.');
  return value as Json;
}

function asUsageError(error: unknown): never {
  if (!FabricError.is(error)) throw error;
  const hint = `Give JSON, as in --payload '{"id": 7}', or a file of it, as in --payload @order.json.`;
  throw new FabricError(
    'usage',
    error.message,
    error.details.map((detail) => ({ ...detail, hint: detail.hint ?? hint })),
  );
}
