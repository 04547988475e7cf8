import { FabricError, type Component, type Skills } from 'heddle';
import { sum } from 'heddle/table';
import { sumOfSquares } from '../../descriptive/center.ts';
import { withColumns } from '../../multivariate/added-columns.ts';
import { chooseClusters, type Choice } from '../../multivariate/choose-clusters.ts';
import { columnOnRows, featuresOf, unitWarnings, type Feature } from '../../multivariate/features.ts';
import { distinctRows, pointsOf, type Points } from '../../multivariate/points.ts';
import { refuseProblems } from '../../sample/problems.ts';
import { clustersOf, type Cluster } from './clusters.ts';
import { paramProblems } from './predict.ts';
import { CLUSTER_COLUMN, type ClusteringResult } from './result.ts';
import { sourceOf } from './source.ts';
import { clusterWarnings } from './warnings.ts';

export { answer } from './answer.ts';
export { predict } from './predict.ts';

const clustering: Component<'clustering'> = ({ params, inputs }) => {
  refuseProblems(paramProblems({ params, inputs }));
  const { table, names, standardize } = sourceOf({ params, inputs });
  const { features, rows } = featuresOf(table, names, standardize);
  const points = pointsOf(features.map(({ scaled }) => scaled));
  const choice = chooseClusters(points, candidatesFor(points, params), params.random_state);
  const clusters = clustersOf(choice.partition, features);

  const numbers = new Int32Array(rows.length);
  clusters.forEach(({ members }, index) => members.forEach((member) => (numbers[member] = index + 1)));
  const column = columnOnRows(CLUSTER_COLUMN, numbers, rows, table.rowCount);
  const columns = withColumns(table.columns, [column]);
  const found = {
    n: rows.length,
    dropped_rows: table.rowCount - rows.length,
    standardized: standardize,
    ...describe(clusters, features, choice),
  };
  const warnings = [
    ...clusterWarnings(found, choice.partition.converged, columns.at(-1)!.name),
    ...(standardize || inputs.matrix ? [] : unitWarnings(features)),
  ];
  return {
    result: { ...found, warnings } satisfies ClusteringResult,
    labels: Array.from(column.values, (label) => (Number.isNaN(label) ? null : label)),
    data: { ...table, columns },
  };
};
export default clustering;

/** A search stops at two rows for each cluster, and no k can exceed the number of different rows. */
function candidatesFor(points: Points, { k, k_min, k_max }: Skills['clustering']['params']): number[] {
  const least = k ?? k_min;
  const wanted = k ?? Math.max(least, Math.min(k_max, Math.floor(points.count / 2)));
  const most = distinctRows(points, wanted).length;
  if (most >= least) return Array.from({ length: most - least + 1 }, (_, index) => least + index);
  throw FabricError.of('data', {
    loc: ['params', k == null ? 'k_min' : 'k'],
    type: 'too_few_rows',
    msg: `${least} clusters need ${least} different complete rows, and the table has ${most}.`,
    hint: 'Ask for fewer clusters, or use features that vary more.',
  });
}

type Description = Omit<ClusteringResult, 'n' | 'dropped_rows' | 'standardized' | 'warnings'>;

function describe(clusters: readonly Cluster[], features: readonly Feature[], choice: Choice): Description {
  const byCluster = <Value>(valueOf: (cluster: Cluster) => Value): Record<string, Value> =>
    Object.fromEntries(clusters.map((cluster, index) => [index + 1, valueOf(cluster)]));
  const total = sum(features.map(({ scaled }) => sumOfSquares(scaled)));
  const within = sum(clusters.map((cluster) => cluster.sumOfSquares));
  return {
    k: clusters.length,
    silhouette: choice.silhouettes.get(clusters.length)!,
    silhouette_by_k: Object.fromEntries(choice.silhouettes),
    silhouette_rows: choice.searched,
    sizes: byCluster(({ members }) => members.length),
    centers: byCluster(({ means }) =>
      Object.fromEntries(features.map(({ name }, axis) => [name, means[axis]!])),
    ),
    within_ss: byCluster((cluster) => cluster.sumOfSquares),
    total_within_ss: within,
    between_ss: total - within,
    total_ss: total,
    variance_explained: (total - within) / total,
  };
}
