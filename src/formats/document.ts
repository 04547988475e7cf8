import { readJson } from '../adapters/code/core-pack/json-reader.ts';
import { inFile, readSpecText } from '../adapters/specs/spec-text.ts';
import { parseYamlBlock } from '../adapters/specs/yaml-block.ts';
import type { Limits } from '../core/contracts/settings.ts';
import { errorFrom, FabricError, messageOf, type ErrorDetail } from '../core/errors/fabric-error.ts';
import { jsonOrNothing } from '../core/values/json-or-text.ts';
import { isList, isObject, type Json } from '../core/values/json.ts';
import { recognise, type FormatName } from './known-formats.ts';

/** A key that one of the formats has, and that few other files do. */
const TELLING_KEY = /^(?:prompts|template_engine|structure) *:|"(?:prompts|template_engine|structure)"\s*:/m;

/** A file of one of the formats, parsed but not yet checked. */
export interface Document {
  file: string;
  format: FormatName;
  value: Json;
  /** What was doubtful in its syntax. */
  warnings: ErrorDetail[];
  /** Adds the file, line and column of a finding's `loc`. */
  locate: (detail: ErrorDetail) => ErrorDetail;
}

/**
 * Undefined for a file that may be a plan. With `expected`, the file is taken to be of that format
 * unless it is plainly of another. Throws a `spec` error if it cannot be parsed.
 */
export async function readDocument(
  file: string,
  limits: Limits,
  expected?: FormatName,
): Promise<Document | undefined> {
  if (/\.prism$/i.test(file)) throw prismRefusal(file);
  const text = readSpecText(file, limits.spec_bytes);
  const isYaml = /\.ya?ml$/i.test(file);
  const isMeant = isYaml || expected !== undefined || TELLING_KEY.test(text);
  const json = isYaml ? undefined : jsonOrNothing(text);
  if (!isMeant && (json === undefined || !(await isRecognised(json)))) return undefined;
  if (json !== undefined && expected === undefined && isPlan(json)) return undefined;
  // YAML would read JSON's slips, such as a bare word, as text.
  if (json === undefined && /\.json$/i.test(file)) throw await jsonFault(file, text, limits);

  const block = parseYamlBlock(text, limits.spec_bytes);
  const here = (detail: ErrorDetail): ErrorDetail => ({ ...detail, file });
  const { value } = block;
  if (value === undefined) throw errorFrom('spec', block.problems.map(here), 'The file cannot be parsed.');
  const format = (await recognise(value)) ?? expected;
  if (format === undefined) return undefined;
  const locate = (detail: ErrorDetail): ErrorDetail =>
    detail.file === undefined ? { ...detail, file, ...block.positionOf(detail.loc) } : detail;
  return { file, format, value, warnings: block.warnings.map(here), locate };
}

/** Tells the formats' files from the other JSON and YAML in a folder, without parsing them. */
export function looksLikeDocument(file: string, limits: Limits): boolean {
  if (!/\.(json|ya?ml)$/i.test(file)) return false;
  try {
    return TELLING_KEY.test(readSpecText(file, limits.spec_bytes));
  } catch {
    // Too large or unreadable, and so most likely data.
    return false;
  }
}

function isPlan(value: Json): boolean {
  return isObject(value) && isList(value.steps) && !('prompts' in value || 'structure' in value);
}

async function isRecognised(value: Json): Promise<boolean> {
  return !isPlan(value) && (await recognise(value)) !== undefined;
}

async function jsonFault(file: string, text: string, limits: Limits): Promise<FabricError> {
  const fallback = inFile(file, { type: 'invalid_json', msg: 'The file is not one JSON value.' });
  try {
    await readJson({ name: file, bytes: Buffer.from(text), options: {}, limits });
    return FabricError.of('spec', fallback);
  } catch (error) {
    const [detail] = FabricError.is(error) ? error.details : [{ msg: messageOf(error) }];
    return FabricError.of('spec', { ...fallback, ...detail, file });
  }
}

function prismRefusal(file: string): FabricError {
  const msg = "Heddle does not run Prism: Heddle's own plan takes its place.";
  const hint = 'Give the org-chart YAML that it was compiled from, or write the logic as a plan.';
  return FabricError.of('spec', inFile(file, { type: 'unsupported_format', msg, hint }));
}
