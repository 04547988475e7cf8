import { formattedValues } from '../contracts/params.ts';
import type { Skill } from '../contracts/skill.ts';
import type { ErrorDetail } from '../errors/fabric-error.ts';
import type { JsonObject } from '../values/json.ts';

/** Judged by the text alone, so that every process agrees, and a refusal tells nothing of what exists. */
export function* strayPaths(
  skill: Skill,
  params: JsonObject,
  roots: readonly string[],
): Iterable<ErrorDetail> {
  for (const { loc, format, value } of formattedValues(skill.params, params)) {
    if (format !== 'path' || typeof value !== 'string' || roots.some((root) => isUnder(root, value)))
      continue;
    yield {
      loc: ['params', ...loc],
      type: 'path_not_allowed',
      msg: `${JSON.stringify(value)} is not a path that this server lets a run read.`,
      hint:
        roots.length > 0
          ? `Give a relative path under ${roots.map((root) => JSON.stringify(root)).join(' or ')}, without "..".`
          : 'Its operator has opened no folder (--root).',
    };
  }
}

function isUnder(root: string, path: string): boolean {
  if (/^([/\\]|[a-z]:)/i.test(path)) return false;
  const [above, names] = [namesIn(root), namesIn(path)];
  return above.every((name, index) => name === names[index]) && !names.slice(above.length).includes('..');
}

function namesIn(path: string): string[] {
  return path.split(/[/\\]/).filter((name) => name !== '' && name !== '.');
}
