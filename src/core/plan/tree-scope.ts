import type { Condition, Formula } from '../contracts/formula.ts';
import type { ErrorDetail } from '../errors/fabric-error.ts';
import { suggest } from '../errors/suggest.ts';
import { checkCondition } from '../expressions/condition.ts';
import { namesIn } from '../expressions/tree.ts';
import type { Json, Key } from '../values/json.ts';
import { formatKeyPath } from '../values/key-path.ts';
import { referencesIn } from './references.ts';

/** A hint compares a name with every other, so hints for all would take quadratic time. */
const MAX_HINTS = 100;

/** The names in scope during a walk over a tree, and the problems found so far. */
export class TreeScope {
  readonly problems: ErrorDetail[] = [];
  readonly #counts = new Map<string, number>();

  /** Does `work` with these names in scope too. */
  seeing(names: readonly string[], work: () => void): void {
    this.enter(names);
    work();
    this.leave(names);
  }

  enter(names: readonly string[]): void {
    for (const name of names) this.#counts.set(name, (this.#counts.get(name) ?? 0) + 1);
  }

  leave(names: readonly string[]): void {
    for (const name of names) {
      const count = this.#counts.get(name)! - 1;
      if (count > 0) this.#counts.set(name, count);
      else this.#counts.delete(name);
    }
  }

  report(loc: readonly Key[], type: string, msg: string, hint?: string): void {
    this.problems.push({ loc, type, msg, hint });
  }

  /** Reports a name that is not among `names`. */
  unknown(loc: readonly Key[], type: string, msg: string, name: string, names: () => Iterable<string>): void {
    this.report(loc, type, msg, this.problems.length < MAX_HINTS ? suggest(name, names()) : undefined);
  }

  checkName(loc: readonly Key[], name: string): boolean {
    if (this.#counts.has(name)) return true;
    const msg = `There is no earlier step "${name}" that this one can see.`;
    this.unknown(loc, 'unknown_reference', msg, name, () => this.#counts.keys());
    return false;
  }

  checkReferences(loc: readonly Key[], value: Json): void {
    for (const found of referencesIn(value)) this.#checkKeys([...loc, ...found.loc], found.keys);
  }

  checkFormula(loc: readonly Key[], formula: Formula | undefined): void {
    if (formula && 'fill' in formula) this.checkReferences(loc, formula.fill);
  }

  checkCondition(loc: readonly Key[], condition: Condition | undefined): void {
    this.checkOperators(loc, condition);
    if (condition && !('call' in condition))
      for (const keys of namesIn(condition)) this.#checkKeys(loc, keys);
  }

  /** For a condition whose names are not the tree's, such as a gate's. */
  checkOperators(loc: readonly Key[], condition: Condition | undefined): void {
    if (!condition || 'call' in condition) return;
    for (const problem of checkCondition(condition)) this.problems.push({ ...problem, loc });
  }

  #checkKeys(loc: readonly Key[], keys: readonly Key[]): void {
    const [id = '', ...rest] = keys;
    if (!this.checkName(loc, String(id)) || rest[0] === 'result') return;
    const hint = `Did you mean ${formatKeyPath([id, 'result', ...rest])}?`;
    this.report(loc, 'unknown_reference', `${formatKeyPath(keys)} is not in a step's result.`, hint);
  }
}
