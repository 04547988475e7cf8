import { dirname, parse } from 'node:path';
import type { DocumentOrigin, Program } from '../../core/contracts/program.ts';
import { describeDetail, errorFrom, FabricError, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import type { JsonObject } from '../../core/values/json.ts';
import { openFolder } from '../../formats/folder.ts';
import type { Findings, FormatOptions } from '../../formats/format.ts';
import { formatNamed } from '../../formats/known-formats.ts';
import { portable, type OpenProgram } from '../programs/open-program.ts';
import type { Workspace } from '../workspace.ts';
import type { ChosenDocument } from './document-ref.ts';
import { loadHostCode, type HostOptions } from './host-code.ts';

export interface DocumentOptions extends HostOptions {
  /** A tool's key, to the name of a component or of one of the host's functions. */
  bind?: Readonly<Record<string, string>> | undefined;
  /** Decides which sampled evals run. */
  seed?: number | undefined;
}

export interface CheckedDocument extends Findings {
  /** Throws if there are problems, or if it cannot run as it was asked to. */
  lower(): OpenProgram;
}

export async function checkDocument(
  workspace: Workspace,
  { document, entry }: ChosenDocument,
  given: DocumentOptions,
  inputs?: FormatOptions['inputs'],
): Promise<CheckedDocument> {
  const { spec } = workspace.specs;
  const { value, file, locate } = document;
  const format = await formatNamed(document.format);
  const { code, file: module } = await loadHostCode(workspace, given);
  const folder = openFolder(dirname(file), spec.limits);
  const host = { ...code, spec, folder, dir: dirname(file) };
  const choices = { entry, bind: given.bind, seed: given.seed, inputs };
  const options = { ...choices, allowCommands: given.allowCommands };
  const found = format.check(value, host, options);
  const problems = inOrder(found.problems.map(locate));
  const warnings = inOrder([...document.warnings, ...found.warnings.map(locate)]);
  const name = portable(workspace, file);

  const lower = (): OpenProgram => {
    if (problems.length > 0) throw errorFrom('spec', problems, `${name} has faults.`);
    const program = locating(locate, () => format.lower(value, host, options));
    const source = {
      value,
      folder: folder.copy(),
      options: JSON.parse(JSON.stringify(choices)) as JsonObject,
    };
    const origin: DocumentOrigin = {
      format: document.format,
      file: name,
      ...(Object.keys(program.tools).length > 0 && { source }),
      ...(given.allowCommands && { allowed_commands: true }),
    };
    const told = toldOnce(
      warnings.map((one) => ({ ...one, file: name })),
      program,
    );
    return {
      program: { ...program, name: program.name || parse(file).name, origin, warnings: told },
      ...(module && { file: module }),
    };
  };
  return { problems, warnings, lower };
}

function inOrder(details: ErrorDetail[]): ErrorDetail[] {
  return details.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0));
}

/** A format may repeat a finding among its program's warnings, without the place. */
function toldOnce(found: ErrorDetail[], { warnings = [] }: Program): string[] {
  const others = warnings.filter((text) => !found.some(({ msg }) => text.includes(msg)));
  return [...found.map(describeDetail), ...others];
}

function locating<T>(locate: (detail: ErrorDetail) => ErrorDetail, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!FabricError.is(error)) throw error;
    const details = error.details.map((detail) => (detail.loc.length > 0 ? locate(detail) : detail));
    throw new FabricError(error.category, error.message, details, { cause: error });
  }
}
