import { FabricError, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import { isObject, type JsonObject } from '../../core/values/json.ts';
import { inFile, readSpecText } from './spec-text.ts';
import { parseYamlBlock } from './yaml-block.ts';

/** A Markdown file, split into its contract and its guidance. */
export interface SpecFile {
  data: JsonObject;
  body: string;
  /** The line of the file on which the body starts. */
  bodyLine: number;
  warnings: ErrorDetail[];
  /** Adds the file, and the line and column of `loc` unless the detail has its own. */
  locate(detail: ErrorDetail): ErrorDetail;
}

const OPENING = /^(\s*\n)?---(?:ya?ml)?[ \t]*(?=\n|$)/;
const DOUBLED_OPENING = /^\s*\n---\s*\n(?:#.*\n)*[a-z_]+:/;
const CLOSING = /\n---[ \t]*(?=\n|$)/;

/** Throws a `spec` error if the frontmatter is not a YAML mapping. */
export function parseFrontmatter(file: string, text: string, maxBytes = Infinity): SpecFile {
  const { yaml, body, linesAbove } = split(file, text);
  const block = parseYamlBlock(yaml, maxBytes);
  const locate = (detail: ErrorDetail): ErrorDetail => ({ ...detail, file, ...positionOf(detail) });
  const positionOf = (detail: ErrorDetail): { line: number; column: number } => {
    if (detail.line !== undefined) return { line: detail.line, column: detail.column ?? 1 };
    const { line, column } = block.positionOf(detail.loc);
    return { line: line + linesAbove, column };
  };
  const fromBlock = (detail: ErrorDetail): ErrorDetail => ({
    ...detail,
    file,
    line: detail.line! + linesAbove,
  });
  if (block.problems.length > 0) {
    throw new FabricError('spec', 'The frontmatter is not valid YAML.', block.problems.map(fromBlock));
  }
  const data = block.value ?? {};
  if (!isObject(data)) {
    const msg = 'The frontmatter must be "key: value" lines, with a space after each colon.';
    throw FabricError.of('spec', inFile(file, { type: 'not_a_mapping', msg, line: linesAbove + 2 }));
  }
  const bodyLine = linesAbove + yaml.split('\n').length + 2;
  return { data, body, bodyLine, warnings: block.warnings.map(fromBlock), locate };
}

/** Locates a later finding in a file that has already been loaded. */
export function locateIn(file: string, detail: ErrorDetail): ErrorDetail {
  try {
    return parseFrontmatter(file, readSpecText(file, Infinity)).locate(detail);
  } catch (error) {
    if (!FabricError.is(error)) throw error;
    return inFile(file, detail);
  }
}

/** `yaml` starts with the empty rest of the opening line. */
function split(file: string, text: string): { yaml: string; body: string; linesAbove: number } {
  const opening = OPENING.exec(text);
  if (!opening) throw refuse(file, describeBadOpening(text));
  const linesAbove = (opening[1] ?? '').split('\n').length - 1;
  const rest = text.slice(opening[0].length);
  if (DOUBLED_OPENING.test(rest)) {
    const msg = 'The opening "---" is doubled, which would make the settings part of the body.';
    throw refuse(file, { msg, hint: 'Remove one.', line: linesAbove + 1 });
  }
  const closing = CLOSING.exec(rest);
  // Other programs would close it at an earlier `----`.
  if (!closing || closing.index !== rest.indexOf('\n---')) {
    const msg = 'The frontmatter is never closed.';
    throw refuse(file, { msg, hint: 'End it with a line that holds only "---".', line: linesAbove + 1 });
  }
  // Spaces that an editor leaves at the ends of lines should not change a prompt.
  const lines = rest
    .slice(closing.index + closing[0].length + 1)
    .split('\n')
    .map((line) => line.trimEnd());
  return { yaml: rest.slice(0, closing.index), body: lines.join('\n'), linesAbove };
}

function describeBadOpening(text: string): { msg: string; hint: string } {
  if (/^\s*--- ?[a-z]+[ \t]*\n/i.test(text)) {
    return { msg: 'Frontmatter can only be YAML.', hint: 'Open it with a line that holds only "---".' };
  }
  if (text.includes('\0')) return { msg: 'The file is not text.', hint: 'Save it as UTF-8.' };
  return { msg: 'The file has no frontmatter.', hint: 'Start it with YAML between two "---" lines.' };
}

function refuse(file: string, detail: Omit<ErrorDetail, 'loc' | 'type'>): FabricError {
  return FabricError.of('spec', inFile(file, { type: 'missing_frontmatter', ...detail }));
}
