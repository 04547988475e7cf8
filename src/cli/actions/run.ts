import { own } from '../../core/values/json.ts';
import { findDocument } from '../../fabric/documents/document-ref.ts';
import { fabricOf } from '../../fabric/fabric.ts';
import { isModuleRef, openProgram } from '../../fabric/programs/open-program.ts';
import { startProgram } from '../../fabric/programs/start-program.ts';
import { refuseDocumentFlags } from '../arguments/document-options.ts';
import { parseParams } from '../arguments/params.ts';
import { parsePayload, payloadFileOf, type PayloadFlags } from '../arguments/payload.ts';
import { pathsOf } from '../arguments/inputs.ts';
import { runOptionsOf } from '../arguments/run-options.ts';
import { usageError } from '../arguments/usage-error.ts';
import { sortWords } from '../arguments/words.ts';
import type { DocumentFlags, RunFlags } from '../flags.ts';
import { parseOut } from '../delivery/destinations.ts';
import { printWarning } from '../output/problems.ts';
import { perform } from '../perform.ts';
import { openAndWarn } from '../workspace.ts';

const DATA_FILE = /\.(csv|tsv|xlsx|jsonl|parquet|gz)$/i;

export async function run(
  target: string,
  words: readonly string[],
  flags: RunFlags & PayloadFlags & DocumentFlags,
): Promise<number> {
  if (DATA_FILE.test(target)) {
    const hint = `Name the skill or agent first: heddle run summary ${target}`;
    throw usageError('bad_usage', `"${target}" is data, not something to run.`, hint);
  }
  const { text: instruction, files } = sortWords(words, `heddle run ${target}`);
  const workspace = await openAndWarn(flags);
  const chosen = await findDocument(workspace, target);
  const sources = [chosen?.document.file ?? target, ...pathsOf(files, flags), ...payloadFileOf(flags)];
  const out = parseOut(flags.out, sources, workspace);
  if (chosen) {
    const { runDocument } = await import('./run-document.ts');
    return runDocument(workspace, chosen, { instruction, files, flags, out });
  }
  refuseDocumentFlags(flags);
  if (isModuleRef(target)) {
    const opened = await openProgram(workspace, target);
    const payload = await parsePayload(flags, opened.program, workspace);
    const options = { payload, instruction, ...(await runOptionsOf(files, flags, workspace)) };
    return perform((controls) => startProgram(workspace, opened, { ...options, ...controls }), flags, out);
  }
  if (flags.payload !== undefined)
    throw usageError('bad_flag', 'Only a workflow takes --payload.', 'A skill takes --param name=VALUE.');
  const skill = own(workspace.specs.spec.skills, target);
  const params = parseParams(flags.param, skill?.params ?? {});
  if (instruction !== undefined && skill?.runtime === 'code')
    printWarning(`The skill "${target}" does not read "${instruction}". Use --param, or "heddle ask".`);
  const options = { params, instruction, ...(await runOptionsOf(files, flags, workspace)) };
  return perform((controls) => fabricOf(workspace).run(target, { ...options, ...controls }), flags, out);
}
