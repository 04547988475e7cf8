import type { Program } from '../../core/contracts/program.ts';
import type { ParamSpec } from '../../core/contracts/skill.ts';
import { isObject, valueAt, type Json } from '../../core/values/json.ts';
import type { ChosenDocument } from '../../fabric/documents/document-ref.ts';
import { openDocument, startDocument } from '../../fabric/documents/start-document.ts';
import type { Workspace } from '../../fabric/workspace.ts';
import { documentOptionsOf } from '../arguments/document-options.ts';
import { parseParams } from '../arguments/params.ts';
import { parsePayload, type PayloadFlags } from '../arguments/payload.ts';
import { runOptionsOf } from '../arguments/run-options.ts';
import type { DocumentFlags, RunFlags } from '../flags.ts';
import type { OutRequest } from '../delivery/destinations.ts';
import { perform } from '../perform.ts';

interface Request {
  instruction: string | undefined;
  files: readonly string[];
  flags: RunFlags & PayloadFlags & DocumentFlags;
  out: OutRequest | undefined;
}

export async function runDocument(
  workspace: Workspace,
  chosen: ChosenDocument,
  { instruction, files, flags, out }: Request,
): Promise<number> {
  const common = await runOptionsOf(files, flags, workspace);
  const opened = await openDocument(workspace, chosen, {
    ...documentOptionsOf(flags),
    inputs: common.inputs,
  });
  const params = parseParams(flags.param, declaredBy(chosen, opened.program));
  const payload = await parsePayload({ ...flags, param: undefined }, opened.program, workspace);
  const options = { ...common, instruction, params, payload };
  return perform(
    (controls) => startDocument(workspace, opened, { ...options, ...controls }),
    flags,
    out,
    ({ run_id: id }) => [id, ...(flags.allowCommands ? ['--allow-commands'] : [])],
  );
}

/** The types of a PromptPack's variables, or of the fields of an org-chart's input. */
function declaredBy({ document }: ChosenDocument, { payloadSchema }: Program): Record<string, ParamSpec> {
  if (document.format === 'org-chart')
    return (payloadSchema?.properties ?? {}) as unknown as Record<string, ParamSpec>;
  const variables = Object.values(valueAt(document.value, ['prompts']) ?? {})
    .flatMap((prompt: Json) => valueAt(prompt, ['variables']) ?? [])
    .filter(isObject);
  return Object.fromEntries(variables.map(({ name, type }) => [name, { type }])) as Record<string, ParamSpec>;
}
