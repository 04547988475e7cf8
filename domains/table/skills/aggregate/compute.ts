import type { Component, ErrorDetail, Predict } from 'heddle';
import { periodWarnings } from '../../calendar/partial-periods.ts';
import { FormulaSet } from '../../expressions/formula-set.ts';
import { refuseProblems } from '../../expressions/formula.ts';
import { groupKeys, keyColumns, keyWarnings, type GroupKey } from '../../expressions/group-keys.ts';
import { loadLibraries } from '../../expressions/libraries/load.ts';
import { whenPlanning, whenRunning } from '../../expressions/setting.ts';
import { groupBy, leadingRows } from '../../frame/groups.ts';
import { isPending, withUnknownRows } from '../../frame/pending.ts';
import { takeRows } from '../../frame/rows.ts';
import { skippedRows } from './skipped-rows.ts';
import { tabulate } from './tabulate.ts';

export { answer } from './answer.ts';

const aggregate: Component<'aggregate'> = async ({ params, inputs, context }) => {
  const input = inputs.data;
  const { by } = params;
  const libraries = await loadLibraries([...Object.values(params.measures), ...by]);
  const setting = { ...whenRunning(input, params.values, context), libraries };
  const keys = groupKeys(by, setting);
  const keyProblems = [...checkKeys(keys, Object.keys(params.measures))];
  const columns = keyProblems.length > 0 ? [] : keyColumns(keys, setting);
  const groups = groupBy(columns, input.rowCount);
  const measures = new FormulaSet('measures', params.measures, { ...setting, by, groups });
  refuseProblems([...keyProblems, ...measures.problems()]);

  const computed = measures.compute();
  const leaders = leadingRows(groups);
  const labels = columns.map((column) => takeRows(column, leaders));
  const skipped = skippedRows(measures);
  const { warnings, ...fields } = tabulate(labels, computed.columns, groups.count);
  const ofKeys = [...keyWarnings(keys), ...periodWarnings(columns, input)];
  return {
    result: {
      ...fields,
      dropped_rows: skipped.byAll,
      warnings: [...ofKeys, ...computed.warnings, ...skipped.warnings, ...warnings],
    },
    data: {
      rowCount: groups.count,
      columns: [...labels, ...computed.columns],
      keys: labels.map(({ name }) => name),
    },
  };
};
export default aggregate;

export const predict: Predict<'aggregate'> = ({ params, inputs, modelWritten }) => {
  const { by } = params;
  if (isPending(by) || isPending(params.measures)) return {};
  const setting = whenPlanning(inputs.data, params.values, modelWritten);
  const keys = groupKeys(by, setting);
  // Until the keys are known, any column may turn out to be one.
  const allowed = by.some(isPending) ? (setting.columns ?? []).map(({ name }) => name) : by;
  const measures = new FormulaSet('measures', params.measures, { ...setting, by: allowed });
  const keyProblems = [...checkKeys(keys, measures.names)];
  const problems = [...keyProblems, ...measures.problems()];
  const labels = withUnknownRows({ columns: keys.flatMap(({ profile }) => profile ?? []) }).columns!;
  // After a wrong key, later steps would be blamed for spelling it rightly.
  if (labels.length < keys.length || keyProblems.length > 0) return { problems };
  const data = {
    columns: [...labels, ...measures.predict()],
    ...(by.length > 0 ? { keys: labels.map(({ name }) => name) } : { rows: 1 }),
  };
  return { problems, outputs: { data } };
};

function* checkKeys(keys: readonly GroupKey[], measures: readonly string[]): Iterable<ErrorDetail> {
  const taken = new Set(measures);
  for (const [index, { profile, problems }] of keys.entries()) {
    yield* problems;
    if (!profile) continue;
    if (taken.has(profile.name))
      yield {
        loc: ['params', 'by', index],
        type: 'duplicate',
        msg: `The output would have two columns named ${JSON.stringify(profile.name)}.`,
        hint: 'List each key once, and give each measure a name of its own.',
      };
    taken.add(profile.name);
  }
}
