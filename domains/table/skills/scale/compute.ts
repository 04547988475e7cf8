import type { AnswerRule, ColumnProfile, Component, JsonObject, Skills } from 'heddle';
import { extentOf } from '../../frame/extent.ts';
import { groupBy, type Groups } from '../../frame/groups.ts';
import type { ValueColumn } from '../../frame/table.ts';
import { counted, listed } from '../../frame/wording.ts';
import { checkColumns, checkNewNames, numeric } from '../../verbs/checks.ts';
import { columnsNamed, extend, namesOf } from '../../verbs/layout.ts';
import { enforce, predictFrom, rowCountOf, type Outline } from '../../verbs/outline.ts';
import { quoted, withinEach, withTable } from '../../verbs/phrases.ts';
import { presentAt, rowsByGroup } from '../../verbs/rows.ts';
import { finiteOrNull, meanAndSd } from '../../verbs/spread.ts';

type Params = Skills['scale']['params'];

interface Scaling {
  origin: number;
  unit: number;
  statistics: JsonObject;
}

const outline: Outline<Params> = {
  *check(params, shape) {
    const { columns, by, suffix } = params;
    yield* checkColumns(shape, { columns, by }, { columns: numeric });
    if (suffix)
      yield* checkNewNames(
        'suffix',
        [...new Set(namesOf(scaledProfiles(params)))],
        shape.columns,
        'Choose another suffix.',
      );
  },
  outputs: (params, shape) => ({ data: { ...rowCountOf(shape), ...extend(shape, scaledProfiles(params)) } }),
};

function scaledProfiles({ columns, suffix = '' }: Params): ColumnProfile[] {
  return columns.map((name) => ({ name: name + suffix, type: 'number' }));
}

const scale: Component<'scale'> = ({ params, inputs: { data } }) => {
  enforce(outline, params, data);
  const groups = groupBy(columnsNamed(data, params.by), data.rowCount);
  const scaled = (columnsNamed(data, params.columns) as ValueColumn[]).map((column) =>
    scaleColumn(column, groups, params),
  );
  return {
    result: {
      n_rows: data.rowCount,
      columns: Object.fromEntries(scaled.map(({ summary }, index) => [params.columns[index], summary])),
      warnings: scaled.flatMap(({ warnings }) => warnings),
    },
    data: {
      rowCount: data.rowCount,
      ...extend(
        data,
        scaled.map(({ column }) => column),
      ),
    },
  };
};
export default scale;

function scaleColumn(
  { name, values }: ValueColumn,
  groups: Groups,
  params: Params,
): { column: ValueColumn; summary: JsonObject; warnings: string[] } {
  const samples = Array.from(rowsByGroup(groups), (rows) => presentAt(values, rows));
  const scalings = samples.map((sample) => scalingOf(sample, params));
  const scaled = values.map((value, row) => {
    const { origin, unit } = scalings[groups.groupOf(row)]!;
    return unit > 0 && unit < Infinity ? (value - origin) / unit : NaN;
  });
  const present = samples.reduce((total, { length }) => total + length, 0);
  const n = scaled.reduce((total, value) => total + Number(!Number.isNaN(value)), 0);
  const isGrouped = params.by.length > 0;
  const flat = `${quoted(name)} has no spread to scale by${isGrouped ? ' in some groups' : ''}, which makes ${counted(present - n, 'value')} missing.`;
  return {
    column: { name: name + (params.suffix ?? ''), type: 'number', values: scaled },
    summary: { n, ...(!isGrouped && scalings[0]!.statistics) },
    warnings: present === 0 ? [`${quoted(name)} has no values to scale.`] : n < present ? [flat] : [],
  };
}

function scalingOf(sample: Float64Array, params: Params): Scaling {
  if (params.method === 'z') {
    const { mean, sd } = meanAndSd(sample, params.sd);
    return { origin: mean, unit: sd, statistics: { mean: finiteOrNull(mean), sd: finiteOrNull(sd) } };
  }
  const { min, max } = extentOf(sample);
  return { origin: min, unit: max - min, statistics: { min: finiteOrNull(min), max: finiteOrNull(max) } };
}

export const predict = predictFrom(outline);

export const answer: AnswerRule<'scale'> = (call) => {
  const { params, text } = call;
  const how =
    params.method === 'z' ? `as z-scores (${params.sd} standard deviation)` : 'scaled from zero to one';
  return withTable(call, `With ${listed(params.columns.map(text))} ${how}${withinEach(params.by, text)}`);
};
