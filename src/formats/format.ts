import type { Program, PureFunction, ToolFunction } from '../core/contracts/program.ts';
import type { FabricSpec } from '../core/contracts/settings.ts';
import type { ErrorDetail } from '../core/errors/fabric-error.ts';
import type { Json } from '../core/values/json.ts';

/** Each finding has a `loc` in the document. Its file, line and column are added later. */
export interface Findings {
  problems: ErrorDetail[];
  warnings: ErrorDetail[];
}

/**
 * The files beside a document, by relative path with forward slashes. Nothing outside its folder is there.
 * What is read is kept with the run, so that the document can be lowered again when they are gone.
 */
export interface Folder {
  /** A file's text, or undefined if there is no such file. */
  read(path: string): string | undefined;
  /** The names in a folder, sorted, or undefined if there is no such folder. */
  list(path: string): string[] | undefined;
}

/** The host's functions by name. A tool module's named exports are in all three. */
export interface HostCode {
  tools: Readonly<Record<string, ToolFunction>>;
  validators: Readonly<Record<string, ToolFunction>>;
  evals: Readonly<Record<string, ToolFunction>>;
}

export interface FormatHost extends HostCode {
  spec: FabricSpec;
  folder: Folder;
  /** The document's folder on disk, where its commands run. */
  dir: string;
}

/** What the caller chose. */
export interface FormatOptions {
  /** The prompt, agent or state to run, as in `FILE#name`. */
  entry?: string | undefined;
  /** A tool's key, to the name of a component or of a host's function. */
  bind?: Readonly<Record<string, string>> | undefined;
  allowCommands?: boolean | undefined;
  /** For sampling. */
  seed?: number | undefined;
  /** The names of the run's inputs. Absent when the document is only being checked, or they are not yet known. */
  inputs?: readonly string[] | undefined;
}

/** What a PromptPack's program is given. An org-chart's is given its input: text, or any JSON. */
export type MessagePayload = {
  message: string;
  variables: Record<string, Json>;
  /** The `--input` files that are images, sound, video or documents. `data` is base64. */
  media?: { name: string; file: string; mime_type: string; bytes: number; data: string }[];
};

/** Another project's way of describing work, which lowers to a program. */
export interface Format {
  name: string;
  /** Whether a document is meant to be of this format, even if it has faults. */
  recognises(value: Json): boolean;
  /** All that its trees call. A stored run is resumed and verified with these, so their names are stable. */
  functions: Readonly<Record<string, PureFunction>>;
  /** What is wrong with the document. Whatever only stops a run, such as an unbound tool, is a warning. */
  check(value: Json, host: FormatHost, options?: FormatOptions): Findings;
  /**
   * Takes a document with no problems. Throws a FabricError, with a `loc` in each detail, if it cannot run.
   * It is called again on resume, for the program's `tools` alone, so it reads nothing but its arguments.
   */
  lower(value: Json, host: FormatHost, options: FormatOptions): Program;
}
