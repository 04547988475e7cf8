import { distrusting } from '../record/distrust.ts';
import type { RunRecord } from '../record/open.ts';
import { loadAssets, policyFor, REPORT_CODE } from './assets.ts';
import { gatherReport } from './gather/report.ts';
import { renderReport } from './render/report.ts';
import { renderShell } from './render/shell.ts';
import { documentTitle } from './wording.ts';

/** A run's report as one HTML file. It brings heavy libraries, so import this module on first use. */
export async function reportOf(record: RunRecord): Promise<string> {
  const assets = await loadAssets(REPORT_CODE);
  return distrusting([record], () => {
    const report = gatherReport(record);
    return renderShell({
      title: documentTitle(report.run.title),
      policy: policyFor(assets),
      assets,
      body: renderReport(report),
    });
  });
}
