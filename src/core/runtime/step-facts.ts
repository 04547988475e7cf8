import type { StepRecord, ValueRecord } from '../contracts/run.ts';
import { isList, valueAt, type Json } from '../values/json.ts';

/** The sizes of the tables among a step's inputs or outputs. */
export function rowCounts(values: Readonly<Record<string, ValueRecord>>): number[] {
  return Object.values(values).flatMap(({ rows }) => rows ?? []);
}

/** In what a model, a tool or a closure gives, a field of the same name is a field like any other. */
function reportedBy({ kind, result }: StepRecord, field: string): Json | undefined {
  return kind ? undefined : valueAt(result, [field]);
}

/** How many rows a component says it left out for missing values. */
export function droppedRows(step: StepRecord): number {
  const rows = reportedBy(step, 'dropped_rows');
  return typeof rows === 'number' ? rows : 0;
}

export function warningsOf(step: StepRecord): string[] {
  const warnings = reportedBy(step, 'warnings');
  return isList(warnings) ? warnings.map(String) : [];
}

/** The paths of the steps whose outputs or results a step takes. */
export function feedersOf({ inputs, uses }: Pick<StepRecord, 'inputs' | 'uses'>): string[] {
  return [...Object.values(inputs).flatMap(({ from }) => ('path' in from ? [from.path] : [])), ...uses];
}
