import { applyPatch } from 'diff';
import { expect, test } from 'vitest';
import { analyse } from '../../domains/coworker/analysis/analyse.ts';
import { applyEdits } from '../../domains/coworker/patch/edits.ts';
import { diffOf } from '../../domains/coworker/patch/unified-diff.ts';
import { literal } from '../../domains/lakehouse/python/literal.ts';
import { PythonModule } from '../../domains/lakehouse/python/module.ts';
import { attempt, fuzz, patience } from './campaign.ts';
import { textMutation, textOf } from './mutations.ts';

test('an edit changes its one place, and its diff gives the same text', patience, () => {
  const text = textOf(['a', 'b\n', 'c\n', '\n', '-- d\n', '@@ ', '\\ ', '$&', '+'], 12);
  return fuzz(40, [text, text, text, text], async (above, old, below, replacement) => {
    const before = above + old + below;
    const edits = [{ path: 'a.txt', old, new: replacement }];
    const { value: changes } = await attempt(() =>
      applyEdits(edits, [{ path: 'a.txt', text: before }], [], 'is absent'),
    );
    expect(changes !== undefined).toBe(before.indexOf(old) === before.lastIndexOf(old));
    for (const change of changes ?? []) {
      expect(change.after).toBe(above + replacement + below);
      expect(applyPatch(before, diffOf(change).text)).toBe(change.after);
    }
  });
});

const PYTHON = `import os.path as p, sys
from ..a import (b as c, d)
from x import *
__all__ = ["f"]

@c.task(id=f"t{d}")
async def f(a, /, b=[], *rest, k: int = 1, **more) -> None:
    """Doc."""
    try:
        return [eval(x) for x in a if x == None] or (lambda y: y)
    except:
        pass

class K(c):
    def m(self): print(r'\\d' "\\x41")
`;
const TYPESCRIPT = `import d, { type T, a as b } from './a.ts';
export * as all from 'x';
export default class K<U> extends d { #p = 1; get q() { return this.#p ?? 0; } }
export const f = async ({ a = 1 }, ...rest: T[]) => { try { eval(\`\${a}\`); } catch {} };
export function g(x) { switch (x) { case 1: return require('y') == b ? 1 : import('z'); } }
`;
const TOKENS = [
  ...'()[]{}:,.*@#=\n\t',
  '"""',
  '    ',
  'import ',
  'from ',
  ' as ',
  'def ',
  'class ',
  'lambda',
  'export ',
  '=>',
];

test.each([
  ['a.py', PYTHON],
  ['a.ts', TYPESCRIPT],
])('damaged code in %s has an outline or an error, on lines that exist', patience, (path, code) =>
  fuzz(20, [textMutation(TOKENS)], async (mutate) => {
    const text = mutate(code);
    const { errorLine, symbols = [], functions = [], flaws = [] } = await analyse(path, text);
    const lines = [errorLine ?? 1, ...[...symbols, ...functions, ...flaws].map(({ line }) => line)];
    const count = text.split(/\r\n|[\n\r\u2028]/).length;
    expect(lines.filter((line) => !(line >= 1 && line <= count))).toEqual([]);
  }),
);

test('the scanner of DAGs names only what damaged code holds', patience, () =>
  fuzz(15, [textMutation(TOKENS)], (mutate) => {
    const text = mutate(PYTHON);
    const module = new PythonModule(text);
    for (const node of module.all('String', 'CallExpression', 'MemberExpression')) {
      expect(['string', 'undefined']).toContain(typeof module.stringValue(node));
      expect(module.fullName(node)).toBeTypeOf('string');
      expect(text.normalize('NFKC').split('\n')[module.line(node) - 1]).toContain(
        module.text(node).split('\n')[0],
      );
    }
  }),
);

const awkward = textOf([...'a\'"`\\\n\r\t;{}$\u2028\u200b😀', '--', '\\n', '"""'], 10);

test('any text is one Python string, which reads back', patience, () =>
  fuzz(25, [awkward], (text) => {
    const module = new PythonModule(`x = ${literal(text)}\n`);
    expect(module.all('String').map((node) => module.stringValue(node))).toEqual([text]);
  }),
);
