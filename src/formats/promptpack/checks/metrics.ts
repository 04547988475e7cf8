import type * as Prometheus from 'prom-client';
import type { StepRecord } from '../../../core/contracts/run.ts';
import { groupBy } from '../../../core/values/group-by.ts';
import { evalScores, type EvalScore } from './scores.ts';

type Metric = NonNullable<EvalScore['metric']>;
type Sample = { metric: Metric; labels: Map<string, string>; score: number; passed: boolean | null };
type Result = { steps: readonly StepRecord[] };

const SCORE_BUCKETS = [0.1, 0.25, 0.5, 0.75, 0.9, 1, 2, 3, 4, 5, 10];
const HISTOGRAM_SUFFIXES = ['_bucket', '_sum', '_count'];

/** The scores of these runs, oldest first, in Prometheus's text format. */
export async function evalMetrics(results: Iterable<Result>): Promise<string> {
  const client = await import('prom-client');
  const registry = new client.Registry();
  const samples = [...results].flatMap(evalScores).flatMap(sampleOf);
  const taken = new Set<string>();
  for (const family of groupBy(samples, ({ metric }) => `${metric.type} ${metric.name}`).values())
    record(client, registry, claimName(family[0]!.metric, taken), family);
  return samples.length > 0 ? registry.metrics() : '';
}

function sampleOf({ eval: id, by, metric, score, passed }: EvalScore): Sample[] {
  if (!metric || score === null) return [];
  const labels = new Map(Object.entries({ eval: id, scored_by: by }));
  for (const [written, value] of Object.entries(metric.labels ?? {})) {
    let name = validName(written.replaceAll(':', '_')).replace(/^_+/, '_');
    while (labels.has(name) || name === 'le' || name in Object.prototype) name += '_';
    labels.set(name, String(value));
  }
  return [{ metric: { ...metric, name: validName(metric.name) }, labels, score, passed }];
}

function validName(text: string): string {
  return text.replace(/[^\w:]/g, '_').replace(/^(?=\d|$)/, '_');
}

/** One name has one type, so a metric that would clash with an earlier one gets its type added. */
function claimName({ name: wanted, type }: Metric, taken: Set<string>): string {
  const suffixes = ['', ...(type === 'histogram' ? HISTOGRAM_SUFFIXES : [])];
  let name = wanted;
  while (name in Object.prototype || suffixes.some((suffix) => taken.has(name + suffix))) name += `_${type}`;
  for (const suffix of suffixes) taken.add(name + suffix);
  return name;
}

function record(
  client: typeof Prometheus,
  registry: Prometheus.Registry,
  name: string,
  family: Sample[],
): void {
  const { type, buckets = SCORE_BUCKETS } = family[0]!.metric;
  const labelNames = [...new Set(family.flatMap(({ labels }) => [...labels.keys()]))];
  const settings = { name, help: 'Scores of a PromptPack eval.', labelNames, registers: [registry] };
  const labelsOf = ({ labels }: Sample): Record<string, string> =>
    Object.fromEntries(labelNames.map((label) => [label, labels.get(label) ?? '']));
  if (type === 'histogram') {
    const histogram = new client.Histogram({
      ...settings,
      buckets: [...new Set(buckets)].sort((a, b) => a - b),
    });
    for (const sample of family) histogram.observe(labelsOf(sample), sample.score);
  } else if (type === 'counter') {
    const counter = new client.Counter(settings);
    for (const sample of family) counter.inc(labelsOf(sample), Math.max(sample.score, 0));
  } else {
    const gauge = new client.Gauge(settings);
    for (const sample of family)
      gauge.set(
        labelsOf(sample),
        type === 'gauge' ? sample.score : Number(sample.passed ?? sample.score > 0),
      );
  }
}
