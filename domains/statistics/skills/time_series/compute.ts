import type { Component } from 'heddle';
import { columnNamed } from 'heddle/table';
import { criticalValue } from '../../distributions/critical-value.ts';
import { normalTail } from '../../distributions/normal.ts';
import { refuseProblems } from '../../sample/problems.ts';
import {
  autocorrelations,
  boxPierce,
  ljungBox,
  partialAutocorrelations,
} from '../../series/autocorrelation.ts';
import { dickeyFuller } from '../../series/dickey-fuller.ts';
import type { Forecaster } from '../../series/forecaster.ts';
import { modelOf } from './model.ts';
import { paramProblems } from './predict.ts';
import type { Params, TimeSeriesResult } from './result.ts';
import { seasonsOf } from './seasons.ts';
import { componentTable, forecastTable, type Interval } from './tables.ts';
import { periodName, refusal, timelineOf, type Timeline } from './timeline.ts';
import { trendOf } from './trend.ts';
import { forecastWarnings, modelWarnings, timelineWarnings } from './warnings.ts';

export { answer } from './answer.ts';
export { predict } from './predict.ts';

const [PLAIN_LAGS, MOST_LAGS] = [10, 60];
const NO_SEASONS = { trend_strength: null, seasonal_strength: null, is_seasonal: null, seasonal_effects: {} };

const timeSeries: Component<'time_series'> = ({ params, inputs: { data } }) => {
  refuseProblems(paramProblems(params, columnNamed(data, params.time_col)));
  const timeline = timelineOf(data, params);
  const { values, unit, first } = timeline;
  const period = params.period ?? unit.cycle;
  const lags = lagsFor(values.length, period, params);
  const seasons = seasonsOf(timeline, period, params);
  const model = params.horizon > 0 ? modelOf(values, period, lags, params) : null;
  const ahead = model ? intervalsOf(model.fit, params) : [];
  const found = {
    ...describeTimeline(timeline, data.rowCount, params),
    period: period > 1 ? period : null,
    trend: trendOf(values, params.alpha),
    ...(seasons?.summary ?? NO_SEASONS),
    adf: dickeyFuller(values),
    ...dependenceOf(values, lags),
    model: model?.summary ?? null,
    level: 1 - params.alpha,
    forecast: Object.fromEntries(
      ahead.map((interval, step) => [periodName(timeline, first + values.length + step), interval]),
    ),
  };
  const warnings = [
    ...timelineWarnings(timeline, period, params),
    ...(model
      ? [...modelWarnings(found, model, params), ...forecastWarnings(ahead, timeline, found, model)]
      : []),
  ];
  return {
    result: { ...found, warnings } satisfies TimeSeriesResult,
    forecast: forecastTable(timeline, ahead),
    components: componentTable(timeline, seasons, model?.fit.errors ?? []),
  };
};
export default timeSeries;

type Extent = Pick<
  TimeSeriesResult,
  'n' | 'dropped_rows' | 'freq' | 'freq_inferred' | 'start' | 'end' | 'combined_rows' | 'filled_periods'
>;

function describeTimeline(timeline: Timeline, rowCount: number, { freq }: Params): Extent {
  const { values, first } = timeline;
  return {
    n: values.length,
    dropped_rows: rowCount - timeline.usedRows,
    freq: timeline.unit.name,
    freq_inferred: freq == null,
    start: periodName(timeline, first),
    end: periodName(timeline, first + values.length - 1),
    combined_rows: timeline.isCombined,
    filled_periods: timeline.empty.length,
  };
}

/** By default, Hyndman's rule: two cycles or ten lags, but no more than a fifth of the series. */
function lagsFor(n: number, period: number, { lags }: Params): number {
  if (lags == null) return Math.min(period > 1 ? 2 * period : PLAIN_LAGS, Math.floor(n / 5), MOST_LAGS);
  if (lags < n) return lags;
  throw refusal('lags', { type: 'value_error', msg: `A series of ${n} periods has at most ${n - 1} lags.` });
}

function dependenceOf(
  values: Float64Array,
  lags: number,
): Pick<TimeSeriesResult, 'acf' | 'pacf' | 'ljung_box' | 'box_pierce'> {
  const acf = autocorrelations(values, lags);
  const byLag = (list: readonly number[]): Record<string, number> =>
    Object.fromEntries(list.map((value, index) => [index + 1, value]));
  return {
    acf: byLag(acf),
    pacf: byLag(partialAutocorrelations(acf)),
    ljung_box: ljungBox(acf, values.length),
    box_pierce: boxPierce(acf, values.length),
  };
}

function intervalsOf(fit: Forecaster, { horizon, alpha }: Params): Interval[] {
  const z = criticalValue((score) => 2 * normalTail(score), alpha);
  const ahead = fit
    .forecast(horizon)
    .map(({ value, se }) => ({ value, low: value - z * se, high: value + z * se }));
  if (ahead.every(({ low, high }) => Number.isFinite(high - low))) return ahead;
  const msg = 'The model could not be fitted to this series.';
  throw refusal('method', { type: 'not_converged', msg, hint: 'Try smaller orders or another method.' });
}
