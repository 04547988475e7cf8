import type { ErrorDetail } from '../../../core/errors/fabric-error.ts';
import { suggest } from '../../../core/errors/suggest.ts';
import { own, type Key } from '../../../core/values/json.ts';
import { parseKeyPath } from '../../../core/values/key-path.ts';

/** Text as it stands, or the path of a value. */
export type Part = string | readonly Key[];

export interface Template {
  parts: Part[];
  problems: ErrorDetail[];
}

/** All that a template needs of its pack and of its prompt. */
interface PackParts {
  template_engine: { syntax: string };
  fragments: Readonly<Record<string, string>>;
}

interface PromptParts {
  variables: readonly { name: string }[];
}

const PATH = String.raw`[\p{L}_][\p{L}\p{N}_]*(?:\.[\p{L}\p{N}_-]+|\[\d+\])*`;
const SYNTAX = /^([^\w\s]+)\s*\w+\s*([^\w\s]*)$/;
/** Fragments that each use the next several times would otherwise grow without bound. */
const MAX_PLACEHOLDERS = 10_000;
const MAX_NESTING = 10;

/** A template with its fragments written in. Marks around anything but a path are only text. */
export function compileTemplate(
  pack: PackParts,
  prompt: PromptParts,
  source: string,
  loc: readonly Key[],
): Template {
  const pattern = placeholderOf(pack.template_engine.syntax);
  if (!pattern) return { parts: [source], problems: [unknownSyntax(pack.template_engine.syntax)] };
  const parts: Part[] = [];
  const problems: ErrorDetail[] = [];
  let count = 0;

  const write = (text: string, at: readonly Key[], inside: readonly string[]): void => {
    for (const [index, piece] of text.split(pattern).entries()) {
      if (index % 2 === 0) parts.push(piece);
      else if (++count <= MAX_PLACEHOLDERS) place(parseKeyPath(piece)!, at, inside);
    }
  };
  const place = (keys: Key[], at: readonly Key[], inside: readonly string[]): void => {
    const name = fragmentIn(keys, pack, prompt);
    const problem = name === undefined ? undefined : checkFragment(name, pack, inside);
    if (name === undefined) parts.push(keys);
    else if (problem) problems.push({ loc: at, ...problem });
    else write(pack.fragments[name]!, ['fragments', name], [...inside, name]);
  };
  write(source, loc, []);
  if (count > MAX_PLACEHOLDERS) {
    const msg = `With its fragments, the template has over ${MAX_PLACEHOLDERS} placeholders.`;
    problems.push({ loc, type: 'too_long', msg });
  }
  return { parts: parts.filter((part) => part !== ''), problems };
}

/** `syntax` is an example of a placeholder, such as `{{variable}}` or `${name}`. */
function placeholderOf(syntax: string): RegExp | undefined {
  const [, open, close] = SYNTAX.exec(syntax.trim()) ?? [];
  if (!open) return undefined;
  const escape = (marks: string): string => marks.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  const gap = close ? ' {0,8}' : '';
  return new RegExp(`${escape(open)}${gap}(${PATH})${gap}${escape(close!)}`, 'u');
}

function unknownSyntax(syntax: string): ErrorDetail {
  return {
    loc: ['template_engine', 'syntax'],
    type: 'unknown_syntax',
    msg: `${JSON.stringify(syntax)} does not show how a placeholder is written.`,
    hint: 'Give an example, such as "{{variable}}" or "${variable}".',
  };
}

/** A fragment may go by its bare name, unless the prompt has a variable of that name. */
function fragmentIn(
  [root, ...rest]: readonly Key[],
  pack: PackParts,
  prompt: PromptParts,
): string | undefined {
  if (prompt.variables.some(({ name }) => name === root)) return undefined;
  if (root === 'fragments' && rest.length > 0) return rest.join('.');
  return rest.length === 0 && own(pack.fragments, String(root)) !== undefined ? String(root) : undefined;
}

function checkFragment(
  name: string,
  { fragments }: PackParts,
  inside: readonly string[],
): Omit<ErrorDetail, 'loc'> | undefined {
  if (own(fragments, name) === undefined) {
    const hint = suggest(name, Object.keys(fragments));
    return { type: 'unknown_fragment', msg: `There is no fragment "${name}".`, hint };
  }
  if (inside.includes(name))
    return { type: 'cycle', msg: `A fragment includes itself: ${[...inside, name].join(' → ')}.` };
  if (inside.length < MAX_NESTING) return undefined;
  return { type: 'too_deep', msg: `Fragments nest more than ${MAX_NESTING} deep.` };
}
