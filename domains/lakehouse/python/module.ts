import { parser } from '@lezer/python';
import { childrenOf, lineAt, nodesOf, type Node } from './syntax.ts';

const ESCAPE = /\\(?:(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|([0-7]{1,3})|([^]))/g;
const ESCAPED = new Map(
  Object.entries({
    n: '\n',
    r: '\r',
    t: '\t',
    '\n': '',
    '\\': '\\',
    '"': '"',
    "'": "'",
    a: '\x07',
    b: '\b',
    f: '\f',
    v: '\v',
  }),
);

/** A parsed Python file, with its names resolved through its imports. */
export class PythonModule {
  readonly nodes: Node[];
  /** Dotted names, such as `os.path` or `os.*`. */
  readonly imports: { name: string; node: Node }[] = [];
  readonly #code: string;
  readonly #aliases = new Map<string, string>();

  constructor(code: string) {
    this.#code = code;
    this.nodes = nodesOf(parser.parse(code));
    for (const node of this.all('ImportStatement')) this.#readImport(node);
  }

  all(...kinds: string[]): Node[] {
    return this.nodes.filter(({ name }) => kinds.includes(name));
  }

  /** Python compares names in NFKC. */
  text({ from, to }: Node): string {
    return this.#code.slice(from, to).normalize('NFKC');
  }

  line({ from }: Node): number {
    return lineAt(this.#code, from);
  }

  /** `os.system`, for `shell` after `from os import system as shell`. */
  fullName(node: Node): string {
    if (node.name === 'VariableName') return this.#aliases.get(this.text(node)) ?? this.text(node);
    return node.name === 'MemberExpression'
      ? `${this.fullName(node.firstChild!)}.${this.text(node.lastChild!)}`
      : '';
  }

  /** The text of a literal, or of literals that are joined. A part that is computed reads as `?`. */
  stringValue(node: Node): string | undefined {
    if (node.name === 'String' || node.name === 'FormatString')
      return unquote(this.#code.slice(node.from, node.to));
    if (!['ContinuedString', 'BinaryExpression', 'ParenthesizedExpression'].includes(node.name))
      return undefined;
    const operands = childrenOf(node).filter(({ name }) => !['(', ')', 'ArithOp', 'Comment'].includes(name));
    const parts = operands.map((operand) => this.stringValue(operand));
    return parts.some((part) => part !== undefined) ? parts.map((part) => part ?? '?').join('') : undefined;
  }

  #readImport(node: Node): void {
    const parts = childrenOf(node).filter(({ name }) => !['(', ')', 'Comment'].includes(name));
    const words = parts.map((part) => this.text(part));
    const start = words.indexOf('import');
    const from = words.slice(1, start).join('');
    for (const item of words
      .slice(start + 1)
      .join(' ')
      .split(',')
      .filter(Boolean)) {
      const [path = '', alias] = item.split(' as ').map((part) => part.replaceAll(' ', ''));
      const name = from ? `${from}.${path}` : path;
      this.imports.push({ name, node });
      if (alias ?? from) this.#aliases.set(alias ?? path, name);
    }
  }
}

function unquote(source: string): string {
  const [, prefix = '', , body = ''] = /^(\w*)("""|'''|"|')([^]*)\2$/.exec(source) ?? [];
  if (/r/i.test(prefix)) return body;
  return body.replace(ESCAPE, (written, hex?: string, octal?: string, char?: string) =>
    char === undefined
      ? String.fromCodePoint(hex ? parseInt(hex.slice(1), 16) : parseInt(octal!, 8))
      : (ESCAPED.get(char) ?? written),
  );
}
