import { dirname, resolve } from 'node:path';
import { isFolder } from '../../adapters/specs/folders.ts';
import { linkedWorkflow } from '../../adapters/store/workflow-link.ts';
import type { DocumentOrigin, ProgramCode } from '../../core/contracts/program.ts';
import type { TreeTarget } from '../../core/contracts/run.ts';
import type { FabricSpec } from '../../core/contracts/settings.ts';
import { FabricError, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import { own } from '../../core/values/json.ts';
import { folderOf } from '../../formats/folder.ts';
import { formatNamed } from '../../formats/known-formats.ts';
import type { Places } from '../programs/open-program.ts';
import { loadHostCode, type HostOptions } from './host-code.ts';

interface StoredDocument {
  target: TreeTarget;
  origin: DocumentOrigin;
  spec: FabricSpec;
  /** Set for a run that is kept in this home, whose link to its tools can be trusted. */
  ownRunId: string | undefined;
}

/** The code that a document's run goes on with: its format's functions, and tools made again from the host's. */
export async function storedCode(
  places: Places,
  { target, origin, spec, ownRunId }: StoredDocument,
  given: HostOptions,
): Promise<ProgramCode & { file?: string | undefined }> {
  const format = await formatNamed(origin.format);
  const { functions } = format;
  const { source } = origin;
  if (!source) return { functions, tools: {} };

  const linked = ownRunId === undefined ? undefined : linkedWorkflow(places, ownRunId);
  const { code, file } = await loadHostCode(places, { ...given, tools: given.tools ?? linked });
  const dir = dirname(resolve(places.cwd, origin.file));
  const host = { ...code, spec, folder: folderOf(source.folder), dir: isFolder(dir) ? dir : places.cwd };
  const toolsWith = (allowCommands: boolean | undefined): ProgramCode['tools'] => {
    try {
      return format.lower(source.value, host, { ...source.options, allowCommands }).tools;
    } catch (error) {
      throw FabricError.is(error) ? missingTools(error.details) : error;
    }
  };
  const lostFrom = (tools: ProgramCode['tools']): string[] =>
    (target.code?.tools ?? []).filter((name) => !own(tools, name));

  const tools = toolsWith(given.allowCommands);
  const lost = lostFrom(tools);
  if (lost.length === 0) return { functions, tools, file };
  // These tools are only counted, and never called.
  if (origin.allowed_commands && lostFrom(toolsWith(true)).length < lost.length) throw needsCommands();
  throw missingTools(lost.map((name) => ({ loc: [], type: 'missing_code', msg: `It calls "${name}".` })));
}

function missingTools(details: readonly ErrorDetail[]): FabricError {
  return new FabricError(
    'usage',
    "The run needs the host's functions, and a record never chooses code to load. Name a module that you trust with --tools FILE, or in the library give `tools`.",
    details.map(({ loc, msg }) => ({ loc, msg, type: 'missing_code' })),
  );
}

function needsCommands(): FabricError {
  return FabricError.of('usage', {
    type: 'commands_not_allowed',
    msg: 'The run was started with commands allowed, and a record cannot allow them again.',
    hint: 'If you trust its commands, resume with --allow-commands, or in the library with `allowCommands`.',
  });
}
