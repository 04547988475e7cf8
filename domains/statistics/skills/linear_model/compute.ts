import type { Component, Predict } from 'heddle';
import { breuschPagan } from '../../diagnostics/breusch-pagan.ts';
import { durbinWatson } from '../../diagnostics/durbin-watson.ts';
import { jarqueBera } from '../../diagnostics/jarque-bera.ts';
import { fTail } from '../../distributions/f.ts';
import { tCritical, tTwoSided } from '../../distributions/t.ts';
import { perGroup } from '../../groups/per-group.ts';
import type { Design } from '../../linear/design.ts';
import { checkFormula } from '../../linear/formula.ts';
import type { Fit } from '../../linear/least-squares.ts';
import { residualsOf } from '../../linear/residuals.ts';
import { classicalUncertainty, robustUncertainty } from '../../linear/uncertainty.ts';
import { fitModel } from './model.ts';
import type { Coefficient, Diagnostics, LinearModelResult, Quality } from './result.ts';
import { assumptionWarnings, modelWarnings } from './warnings.ts';

export { answer } from './answer.ts';

export const predict: Predict<'linear_model'> = ({ params }) => ({ problems: [...checkFormula(params)] });

const linearModel: Component<'linear_model'> = ({ params, inputs }) => {
  const { design, fit, names, baselines } = fitModel(inputs.data, params);
  const { estimates, dfModel, dfResidual } = fit;
  const residuals = residualsOf(fit);
  const { standardErrors, f } =
    params.robust_se === 'HC3' ? robustUncertainty(fit, residuals) : classicalUncertainty(fit);
  const critical = tCritical(params.alpha, dfResidual);
  const slopes = estimates.slice(-dfModel);
  const found = {
    n: residuals.length,
    dropped_rows: inputs.data.rowCount - residuals.length,
    coefficients: Object.fromEntries(
      estimates.map(({ column, value }, index) => [
        names[column]!,
        coefficientOf(value, standardErrors[index]!, dfResidual, critical),
      ]),
    ),
    baselines,
    aliased: names.filter((_, column) => !estimates.some((estimate) => estimate.column === column)),
    ...qualityOf(fit, residuals.length),
    f,
    df_model: dfModel,
    df_residual: dfResidual,
    p: f === null ? null : fTail(f, dfModel, dfResidual),
    ...diagnosticsOf(design, fit, residuals),
    vif: Object.fromEntries(slopes.map(({ column, inflation }) => [names[column]!, inflation])),
  };
  const warnings = [...modelWarnings(found, params), ...assumptionWarnings(found, params)];
  return { result: { ...found, warnings } satisfies LinearModelResult };
};
export default perGroup(linearModel);

function coefficientOf(estimate: number, se: number, df: number, critical: number): Coefficient {
  const t = se > 0 ? estimate / se : null;
  const p = t === null ? null : tTwoSided(t, df);
  return { estimate, se, t, p, ci_low: estimate - critical * se, ci_high: estimate + critical * se };
}

function qualityOf({ explained, unexplained, dfModel, dfResidual, estimates }: Fit, n: number): Quality {
  const total = explained + unexplained;
  // As in R, the variance counts as a parameter.
  const criterion = (penalty: number): number | null =>
    unexplained > 0
      ? n * (Math.log((2 * Math.PI * unexplained) / n) + 1) + penalty * (estimates.length + 1)
      : null;
  return {
    r_squared: unexplained > 0 ? explained / total : 1,
    adj_r_squared: unexplained > 0 ? 1 - ((unexplained / total) * (dfModel + dfResidual)) / dfResidual : 1,
    residual_sd: Math.sqrt(unexplained / dfResidual),
    aic: criterion(2),
    bic: criterion(Math.log(n)),
  };
}

function diagnosticsOf(design: Design, fit: Fit, residuals: Float64Array): Diagnostics {
  const spread = breuschPagan(design, fit, residuals);
  const normality = jarqueBera(residuals);
  return {
    breusch_pagan: spread?.statistic ?? null,
    breusch_pagan_p: spread?.p ?? null,
    jarque_bera: normality?.statistic ?? null,
    jarque_bera_p: normality?.p ?? null,
    durbin_watson: durbinWatson(residuals),
  };
}
