import type { Component, Skills } from 'heddle';
import { sum, table } from 'heddle/table';
import { withColumns } from '../../multivariate/added-columns.ts';
import { adequacyOf, type Adequacy } from '../../multivariate/adequacy.ts';
import { columnOnRows, featuresOf, unitWarnings } from '../../multivariate/features.ts';
import {
  correlations,
  covariances,
  principalAxes,
  project,
  type Axis,
} from '../../multivariate/principal-axes.ts';
import { refuseProblems } from '../../sample/problems.ts';
import { paramProblems } from './predict.ts';
import { componentName, type ComponentRow, type PcaResult } from './result.ts';

export { answer } from './answer.ts';
export { predict } from './predict.ts';

type Params = Skills['pca']['params'];

const ROUNDING = 1e-12;
// The usual rules of thumb.
const POOR_KMO = 0.5;
const SIGNIFICANT = 0.05;
const FEW_ROWS_PER_FEATURE = 5;

const pca: Component<'pca'> = ({ params, inputs: { data } }) => {
  refuseProblems(paramProblems(params));
  const { features, rows } = featuresOf(data, params.features, params.standardize);
  const columns = features.map(({ scaled }) => scaled);
  const covariance = covariances(columns);
  const axes = principalAxes(covariance);
  const components = componentRows(axes);
  const kept = axes.slice(0, keptCount(components, params));
  const adequacy = adequacyOf(correlations(covariance), rows.length);
  const result: PcaResult = {
    n: rows.length,
    dropped_rows: data.rowCount - rows.length,
    n_components: kept.length,
    variance_explained: components[kept.length - 1]!.cumulative,
    components: byComponent(components),
    top_loadings: byComponent(kept.map((axis) => topLoadings(axis, params))),
    kaiser_count: components.filter(({ proportion }) => proportion * axes.length > 1 + ROUNDING).length,
    bartlett_statistic: adequacy?.bartlett.statistic ?? null,
    bartlett_df: adequacy?.bartlett.df ?? null,
    bartlett_p: adequacy?.bartlett.p ?? null,
    kmo: adequacy?.kmo ?? null,
    warnings: [
      ...adequacyWarnings(adequacy, rows.length, features.length),
      ...(params.standardize ? [] : unitWarnings(features)),
    ],
  };
  const scores = kept.map((axis, index) =>
    columnOnRows(componentName(index), project(columns, axis), rows, data.rowCount),
  );
  const loadings = table({ feature: params.features, ...byComponent(kept.map(({ weights }) => weights)) });
  return {
    result,
    scores: { rowCount: data.rowCount, columns: scores },
    loadings: { ...loadings, keys: ['feature'] },
    data: { ...data, columns: withColumns(data.columns, scores) },
  };
};
export default pca;

function componentRows(axes: readonly Axis[]): ComponentRow[] {
  const variances = axes.map(({ variance }) => variance);
  const total = sum(variances);
  return variances.map((eigenvalue, index) => ({
    sd: Math.sqrt(eigenvalue),
    eigenvalue,
    proportion: eigenvalue / total,
    cumulative: sum(variances.slice(0, index + 1)) / total,
  }));
}

function keptCount(components: readonly ComponentRow[], params: Params): number {
  const isEnough = ({ cumulative }: ComponentRow): boolean =>
    cumulative >= params.variance_threshold - ROUNDING;
  return params.n_components ?? components.findIndex(isEnough) + 1;
}

function byComponent<Value>(values: readonly Value[]): Record<string, Value> {
  return Object.fromEntries(values.map((value, index) => [componentName(index), value]));
}

function topLoadings({ weights }: Axis, { features, top_loadings }: Params): Record<string, number> {
  const named = features.map((name, index) => [name, weights[index]!] as const);
  return Object.fromEntries(named.sort(([, a], [, b]) => Math.abs(b) - Math.abs(a)).slice(0, top_loadings));
}

function* adequacyWarnings(adequacy: Adequacy | null, rows: number, features: number): Iterable<string> {
  if (rows < FEW_ROWS_PER_FEATURE * features)
    yield 'There are few rows for so many features, so other rows could give quite different components.';
  if (!adequacy) {
    yield "Some features follow exactly from the others, so Bartlett's test and KMO cannot be computed. Look for a total or a copy among them.";
  } else if (adequacy.bartlett.p >= SIGNIFICANT) {
    yield "The features show no clear correlation (Bartlett's test), so the components may be only noise.";
  } else if ((adequacy.kmo ?? 1) < POOR_KMO - ROUNDING) {
    yield 'The features have little in common as a set (low KMO), so a few components summarise them poorly.';
  }
}
