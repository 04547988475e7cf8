import type { Condition } from '../../../core/contracts/formula.ts';

/** Compares a place in a result with a text. */
export function isAt(keys: string[], value: string, operator: '==' | '!=' = '=='): Condition {
  return { kind: 'binary', operator, left: { kind: 'name', keys }, right: { kind: 'literal', value } };
}
