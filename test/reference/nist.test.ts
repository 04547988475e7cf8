import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { heddle } from '../support/cli.ts';
import { projectRoot } from '../support/files.ts';
import { sharedPath } from '../support/shared.ts';

const DIGITS = 12;
const CERTIFIED_DIGITS = 15;

const sets = Object.entries(JSON.parse(readFileSync(sharedPath('reference/nist/certified.json'), 'utf8')));

const { digits: digitsOfR } = JSON.parse(readFileSync(sharedPath('reference/nist/r-digits.json'), 'utf8'));
const manual = readFileSync(join(projectRoot, 'docs/accuracy.md'), 'utf8').replaceAll(/ +/g, ' ');

async function runCli(name, path, params = {}) {
  const flags = Object.entries(params).flatMap(([key, value]) => [
    '--param',
    `${key}=${JSON.stringify(value)}`,
  ]);
  const run = await heddle(['run', name, '--input', `data=${path}`, ...flags, '--json']);
  expect(run.status, run.stderr).toBe(0);
  return run.json().steps[0].result;
}

/** For each kind of set: our figures, under the names of the certified ones. */
const figures = {
  async univariate(path) {
    const { mean, sd } = (await runCli('summary', path)).columns.y;
    return { mean, sd };
  },
  async regression(path, { predictors, degree, intercept }) {
    const result = await runCli('linear_model', path, { response: 'y', predictors, degree, intercept });
    const rows = Object.values(result.coefficients);
    return {
      coefficients: rows.map(({ estimate }) => estimate),
      standard_errors: rows.map(({ se }) => se),
      residual_sd: result.residual_sd,
      r_squared: result.r_squared,
      ...(result.residual_sd > 0 && { f: result.f }),
    };
  },
  async anova(path) {
    const { table } = await runCli('anova', path, { response: 'y', factors: ['group'], posthoc: false });
    const { f, sum_sq, eta_sq_partial } = table.group;
    return { f, ss_between: sum_sq, ss_within: table.Residuals.sum_sq, r_squared: eta_sq_partial };
  },
};

/** NIST's log relative error, which is absolute where the certified value is 0. */
function correctDigits(value, certified) {
  return -Math.log10(Math.abs(value - certified) / (Math.abs(certified) || 1));
}

test.each(sets)(`%s has ${DIGITS} correct digits, and as many as the manual says`, async (name, set) => {
  const found = await figures[set.kind](sharedPath('reference/nist', set.file), set);
  const digits = Object.entries(found).flatMap(([figure, values]) =>
    [set.certified[figure]].flat().map((text, index) => correctDigits([values].flat()[index], Number(text))),
  );
  const ours = Math.min(CERTIFIED_DIGITS, ...digits);
  const ofR = Math.min(...Object.keys(found).map((figure) => digitsOfR[name][figure] ?? CERTIFIED_DIGITS));
  expect(ours).toBeGreaterThanOrEqual(DIGITS);
  const row = `| ${name} | ${(Math.floor(ours * 10) / 10).toFixed(1)} | ${ofR.toFixed(1)} |`;
  expect(manual.includes(row), `docs/accuracy.md needs ${row}`).toBe(true);
});
