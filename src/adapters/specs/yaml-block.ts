import { createRequire } from 'node:module';
import type * as Yaml from 'yaml';
import type { ErrorDetail } from '../../core/errors/fabric-error.ts';
import type { Json, Key } from '../../core/values/json.ts';
import type { Findings } from './spec-text.ts';
import { MAX_YAML_DEPTH, tooDeep, YamlValue, type YamlFault } from './yaml-value.ts';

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

const OPTIONS = { resolveKnownTags: false, stringKeys: true, uniqueKeys: false, logLevel: 'error' } as const;
const PROSE_KEYS = new Set(['description', 'title', 'role', 'goal', 'backstory', 'rationale', 'when']);
const FALSE_SPACE = /^ *(?:-|(?:- )?\w+:)?\u00a0/gm;
const KEY_AND_TEXT = /^\s*(?:- )?([\w-]+): +([^\s"'].*)$/;

// Loaded on first use, since the built-in files come parsed.
let library: typeof Yaml | undefined;
const yaml = (): typeof Yaml => (library ??= createRequire(import.meta.url)('yaml') as typeof Yaml);

/** `maxBytes` bounds what its aliases stand for. A file that was loaded once needs no bound. */
export function parseYamlBlock(source: string, maxBytes = Infinity): YamlBlock {
  const lineCounter = new (yaml().LineCounter)();
  const { document, tooDeepAt } = parseDocument(source, lineCounter);
  const at = (offset: number): Position => {
    const { line, col } = lineCounter.linePos(offset);
    return { line, column: col };
  };
  const placed = ({ offset, ...detail }: YamlFault): ErrorDetail => ({
    ...detail,
    ...at(offset),
  });
  const positionOf = (loc: readonly Key[]): Position => at(offsetOf(document.contents, loc));
  const refused = (problems: ErrorDetail[]): YamlBlock => ({
    value: undefined,
    problems,
    warnings: [],
    positionOf,
  });

  if (tooDeepAt !== undefined) return refused([placed(tooDeep(tooDeepAt))]);
  const falseSpaces = findFalseSpaces(source, at);
  if (falseSpaces.length > 0) return refused(falseSpaces);
  // A warning, such as an unknown tag, means that some text was dropped.
  const errors = [...document.errors, ...document.warnings];
  if (errors.length > 0) return refused(describeErrors(errors, source.split('\n'), at));
  const { value, faults } = new YamlValue(yaml(), document.contents, maxBytes);
  if (faults.length > 0) return refused(faults.map(placed));
  return { value, problems: [], warnings: findCutTexts(document, source, at), positionOf };
}

/** It stops where the nesting is too deep, since the library's recursion there can abort the process. */
function parseDocument(
  source: string,
  lines: Yaml.LineCounter,
): { document: Yaml.Document; tooDeepAt: number | undefined } {
  const { Composer, Lexer, Parser, YAMLParseError } = yaml();
  const parser = new Parser(lines.addNewLine);
  let tooDeepAt: number | undefined;
  function* tokens(): Iterable<Yaml.CST.Token> {
    lines.addNewLine(0);
    for (const lexeme of new Lexer().lex(source)) {
      yield* parser.next(lexeme);
      // The stack also holds the document and the value in hand.
      if (parser.stack.length <= MAX_YAML_DEPTH + 2) continue;
      tooDeepAt = parser.offset - lexeme.length;
      return;
    }
    yield* parser.end();
  }
  const [document, second] = new Composer(OPTIONS).compose(tokens(), true, source.length);
  if (second) {
    const [start, end] = second.range;
    document!.errors.push(new YAMLParseError([start, end], 'MULTIPLE_DOCS', 'A second document starts here'));
  }
  return { document: document!, tooDeepAt };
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

/** After most errors the parser is lost, so only those that are local to a line are all reported. */
function describeErrors(
  errors: Yaml.YAMLError[],
  lines: string[],
  at: (offset: number) => Position,
): ErrorDetail[] {
  const byLine = new Map<number, ErrorDetail>();
  for (const error of errors.sort((a, b) => a.pos[0] - b.pos[0])) {
    const position = at(error.pos[0]);
    if (byLine.has(position.line)) continue;
    const line = lines[position.line - 1] ?? '';
    const braces = bracesFix(line, error);
    const fix = braces ?? quotingFix(line);
    const hint = fix ?? generalFix(error);
    const msg = braces ? 'YAML reads an unquoted "{{" as the start of a mapping.' : `${error.message}.`;
    byLine.set(position.line, { loc: [], type: 'yaml_error', msg, hint, ...position });
    if (fix === undefined) break;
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
  if (code === 'BAD_SCALAR_START') return 'Put the text that starts here in quotes.';
  if (code === 'TAB_AS_INDENT') return 'Indent with spaces.';
  return 'Check the indentation, brackets and quotes here and just above; quote any text that holds ": ".';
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
