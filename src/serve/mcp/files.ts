import { z } from 'zod';
import { FabricError, under, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import type { Json, JsonObject, Key } from '../../core/values/json.ts';
import { readAllowed, type Confined } from './roots.ts';
import { refuse } from './tool.ts';

export interface GivenFile {
  bytes: Uint8Array;
  name: string;
  options: JsonObject;
}

export const NO_TYPED_DATA = 'Data can only come from a file or an earlier step, never be written out.';

export const pathSchema = z.string().min(1);

export const readOptionsSchema = z
  .record(z.string(), z.custom<Json>())
  .describe('How to read it, such as {"sheet": "Q1"}. `inspect` lists them.');

export const fileWithOptions = z.strictObject({ path: pathSchema, options: readOptionsSchema.optional() });

const fileSchema = z.union([pathSchema, fileWithOptions], { error: NO_TYPED_DATA });

export const filesSchema = z
  .record(z.string(), fileSchema)
  .describe('Files by a name of your choice, each a path or {path, options}.');

export type NamedFile = z.infer<typeof fileSchema>;

/** Reads each file, or reports every one that is refused at its place under `loc`. */
export function readFiles(
  workspace: Confined,
  named: Iterable<[string, NamedFile]>,
  loc: readonly Key[],
): Map<string, GivenFile> {
  const files = new Map<string, GivenFile>();
  const problems: ErrorDetail[] = [];
  for (const [name, file] of named) {
    const { path, options = {} } = typeof file === 'string' ? { path: file } : file;
    try {
      files.set(name, { ...readAllowed(workspace, path), options });
    } catch (error) {
      if (!FabricError.is(error)) throw error;
      problems.push(...under([...loc, name], error.details));
    }
  }
  refuse(problems);
  return files;
}
