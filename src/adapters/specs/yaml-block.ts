import { createRequire } from 'node:module';
import type * as Yaml from 'yaml';
import { DEFAULT_LIMITS } from '../../core/contracts/settings.ts';
import { messageOf, type ErrorDetail } from '../../core/errors/fabric-error.ts';
import type { Json, Key } from '../../core/values/json.ts';
import type { Findings } from './spec-text.ts';

/** Positions count from the block's own first line. */
export interface YamlBlock extends Findings {
  /** Undefined if there are problems. */
  value: Json | undefined;
  /** The place of `loc`, or of as much of it as exists. */
  positionOf(loc: readonly Key[]): Position;
}

interface Position {
  line: number;
  column: number;
}

const MAX_ALIASES = 100;
const PROSE_KEYS = new Set(['description', 'title', 'role', 'goal', 'backstory', 'rationale', 'when']);
const FALSE_SPACE = /^ *(?:-|(?:- )?\w+:)?\u00a0/gm;
const KEY_AND_TEXT = /^\s*(?:- )?([\w-]+): +([^\s"'].*)$/;

// Loaded on first use, since the built-in files come parsed.
let library: typeof Yaml | undefined;
const yaml = (): typeof Yaml => (library ??= createRequire(import.meta.url)('yaml') as typeof Yaml);

export function parseYamlBlock(source: string): YamlBlock {
  const lineCounter = new (yaml().LineCounter)();
  const options = {
    lineCounter,
    merge: true,
    prettyErrors: false,
    resolveKnownTags: false,
    stringKeys: true,
  };
  const document = yaml().parseDocument(source, { ...options, logLevel: 'error' });
  const at = (offset: number): Position => {
    const { line, col } = lineCounter.linePos(offset);
    return { line, column: col };
  };
  const positionOf = (loc: readonly Key[]): Position => at(offsetOf(document.contents, loc));
  const refused = (problems: ErrorDetail[]): YamlBlock => ({
    value: undefined,
    problems,
    warnings: [],
    positionOf,
  });

  const falseSpaces = findFalseSpaces(source, at);
  if (falseSpaces.length > 0) return refused(falseSpaces);
  // A warning, such as an unknown tag, means that some text was dropped.
  const errors = [...document.errors, ...document.warnings];
  if (errors.length > 0) return refused(describeErrors(errors, source.split('\n'), at));
  try {
    const value = document.toJS({ maxAliasCount: MAX_ALIASES }) as Json;
    const problems = [...checkJson(value, [])].map((detail) => ({ ...detail, ...positionOf(detail.loc) }));
    if (problems.length > 0) return refused(problems);
    return { value, problems, warnings: findCutTexts(document, source, at), positionOf };
  } catch (error) {
    const hint = 'Quote a text that starts with "*", and write out what many aliases repeat.';
    return refused([
      { loc: [], type: 'yaml_error', msg: `${messageOf(error)}.`, hint, ...at(firstAlias(document)) },
    ]);
  }
}

function offsetOf(node: unknown, loc: readonly Key[], found = 0): number {
  const { isMap, isSeq, isNode } = yaml();
  const [key, ...rest] = loc;
  if (key === undefined) return found;
  const pair = isMap(node) ? node.items.find((item) => String(item.key) === String(key)) : undefined;
  const item: unknown = isSeq(node) ? node.items[Number(key)] : undefined;
  const marker = pair?.key ?? item;
  return isNode(marker) ? offsetOf(pair ? pair.value : item, rest, marker.range?.[0] ?? found) : found;
}

/** Text copied from a web page looks right, but YAML reads its no-break spaces as part of a key. */
function findFalseSpaces(source: string, at: (offset: number) => Position): ErrorDetail[] {
  return [...source.matchAll(FALSE_SPACE)].map((match) => ({
    loc: [],
    type: 'yaml_error',
    msg: 'This is a no-break space.',
    hint: 'Type a plain space instead.',
    ...at(match.index + match[0].length - 1),
  }));
}

function firstAlias(document: Yaml.Document): number {
  let offset: number | undefined;
  yaml().visit(document, { Alias: (_key, node) => void (offset ??= node.range?.[0]) });
  return offset ?? 0;
}

/** After most errors the parser is lost, so only those that are local to a line are all reported. */
function describeErrors(
  errors: Yaml.YAMLError[],
  lines: string[],
  at: (offset: number) => Position,
): ErrorDetail[] {
  const byLine = new Map<number, ErrorDetail>();
  for (const error of errors.sort((a, b) => a.pos[0] - b.pos[0])) {
    const position = at(error.pos[0]);
    const line = lines[position.line - 1] ?? '';
    const braces = bracesFix(line, error);
    const fix = braces ?? quotingFix(line);
    const local = error.code === 'DUPLICATE_KEY' || fix !== undefined;
    if (!byLine.has(position.line)) {
      const hint = error.code === 'DUPLICATE_KEY' ? 'Keep one of the two.' : (fix ?? generalFix(error));
      const msg = braces ? 'YAML reads an unquoted "{{" as the start of a mapping.' : `${error.message}.`;
      byLine.set(position.line, { loc: [], type: 'yaml_error', msg, hint, ...position });
    }
    if (!local) break;
  }
  return [...byLine.values()];
}

function bracesFix(line: string, { code }: Yaml.YAMLError): string | undefined {
  const placeholder = /(?:^|[:,[-])\s*(\{\{[\w .[\]-]*\}\})/.exec(line)?.[1];
  if (code !== 'NON_STRING_KEY' || !placeholder) return undefined;
  return `Put the whole text in quotes, as in "${placeholder}".`;
}

function quotingFix(line: string): string | undefined {
  const [, key, text] = KEY_AND_TEXT.exec(line.trimEnd()) ?? [];
  if (!text || key === 'api_key' || /^[[{]/.test(text) || !/:(\s|$)|^[`@%!>|]./.test(text)) return undefined;
  return `Put the text in quotes: ${key}: ${JSON.stringify(text)}`;
}

function generalFix({ code }: Yaml.YAMLError): string {
  if (code === 'TAB_AS_INDENT') return 'Indent with spaces.';
  return 'Check the indentation, brackets and quotes here and just above; quote any text that holds ": ".';
}

function* checkJson(value: unknown, loc: Key[]): Iterable<ErrorDetail> {
  // An alias inside its own anchor nests without end.
  if (loc.length > DEFAULT_LIMITS.json_depth) throw new Error(`Values nest more than ${loc.length - 1} deep`);
  if (typeof value === 'number' && !Number.isFinite(value)) {
    yield { loc, type: 'finite_number', msg: 'A number must be finite.' };
  }
  if (typeof value !== 'object' || value === null) return;
  for (const [key, item] of Object.entries(value)) {
    const below = [...loc, Array.isArray(value) ? Number(key) : key];
    if (key === '__proto__') yield { loc: below, type: 'value_error', msg: 'This name is reserved.' };
    else yield* checkJson(item, below);
  }
}

/** In `description: the # of rows`, YAML reads the rest of the sentence as a comment. */
function findCutTexts(
  document: Yaml.Document,
  source: string,
  at: (offset: number) => Position,
): ErrorDetail[] {
  const warnings: ErrorDetail[] = [];
  yaml().visit(document, {
    Pair(_key, { key, value }) {
      if (!PROSE_KEYS.has(String(key)) || !yaml().isScalar(value) || value.type !== 'PLAIN') return;
      const end = value.range?.[1] ?? 0;
      if (!source.startsWith(' #', end)) return;
      const msg = `The ${String(key)} stops at "#", which starts a comment.`;
      warnings.push({
        loc: [],
        type: 'text_cut',
        msg,
        hint: 'Quote the text to keep all of it.',
        ...at(end + 1),
      });
    },
  });
  return warnings;
}
