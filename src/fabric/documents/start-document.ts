import type { Program } from '../../core/contracts/program.ts';
import type { RunResult } from '../../core/contracts/run.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { isObject, type Json } from '../../core/values/json.ts';
import type { OpenProgram } from '../programs/open-program.ts';
import { startProgram, type ProgramOptions } from '../programs/start-program.ts';
import type { Workspace } from '../workspace.ts';
import type { ChosenDocument } from './document-ref.ts';
import { sortInputs } from './media.ts';
import { checkDocument, type DocumentOptions } from './open-document.ts';

/** The program of a document, for a run with these inputs. None of them is read here. */
export async function openDocument(
  workspace: Workspace,
  chosen: ChosenDocument,
  options: DocumentOptions & Pick<ProgramOptions, 'inputs'>,
): Promise<OpenProgram> {
  const { inputs = {} } = options;
  const names = inputs instanceof Map ? [...inputs.keys()] : Object.keys(inputs);
  return (await checkDocument(workspace, chosen, options, names)).lower();
}

/** Runs a document's program, whose payload is made of the instruction, the params and the media. */
export function startDocument(
  workspace: Workspace,
  opened: OpenProgram,
  options: ProgramOptions,
): Promise<RunResult> {
  const isPack = opened.program.origin?.format === 'promptpack';
  const given = isPack ? asMessage(workspace, options) : asInput(opened.program, options);
  return startProgram(workspace, opened, { ...options, params: undefined, ...given });
}

function asMessage(workspace: Workspace, options: ProgramOptions): ProgramOptions {
  const { payload = {}, params = {} } = options;
  const whole = typeof payload === 'string' ? { message: payload } : payload;
  if (!isObject(whole) || !isObject(whole.variables ?? {}))
    throw refusal("A PromptPack's payload is a message, or { message, variables }.");
  if (whole.message !== undefined && options.instruction) throw refusal('The message is given twice.');
  const { media, inputs } = sortInputs(workspace, options.inputs);
  const message = whole.message ?? options.instruction ?? '';
  const variables = { ...(whole.variables as object), ...params };
  return {
    inputs,
    instruction: typeof message === 'string' ? message : undefined,
    payload: { ...whole, message, variables, ...(media.length > 0 && { media }) },
  };
}

/** Beside other fields, the instruction fills the first declared text that has no value, else `task`. */
function asInput(
  { payloadSchema }: Program,
  { payload, params = {}, instruction }: ProgramOptions,
): ProgramOptions {
  const hasParams = Object.keys(params).length > 0;
  if (payload === undefined && !hasParams) return {};
  if (payload !== undefined && !isObject(payload)) {
    if (hasParams || instruction) throw refusal('A payload that is not an object must be the whole input.');
    return {};
  }
  const fields = { ...payload, ...params };
  if (!instruction) return { payload: fields };
  const isOpen = ([name, schema]: [string, Json]): boolean =>
    !Object.hasOwn(fields, name) &&
    isObject(schema) &&
    schema.type === 'string' &&
    schema.default === undefined;
  const [name = 'task'] = Object.entries(payloadSchema?.properties ?? {}).find(isOpen) ?? [];
  if (Object.hasOwn(fields, name)) throw refusal('The task is given twice.');
  return { payload: { [name]: instruction, ...fields } };
}

function refusal(msg: string): FabricError {
  return FabricError.of('usage', { loc: ['payload'], type: 'value_error', msg });
}
