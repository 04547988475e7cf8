import { statSync } from 'node:fs';
import type { Case } from '../harness/bench.ts';
import { interleave } from '../harness/rounds.ts';
import { formatCount, memoryRow, timeRow } from '../harness/table.ts';
import { heddleCommand, pythonScript } from '../harness/whole-process.ts';
import { largeRowCount, planCommand, readAnalysis, REVENUE, salesFile } from '../work/sales.ts';

export const csv: Case = {
  needs: ['python'],
  async *rows(bench) {
    const rows = largeRowCount(bench);
    const file = salesFile(bench, rows);
    const command = [...planCommand(bench, REVENUE, file), '--no-cache'];
    const { heddle, pandas, narrow, duckdb } = await interleave(
      {
        pandas: pythonScript(bench, 'sales_pandas.py', file),
        heddle: heddleCommand(bench, command, { read: readAnalysis }),
        narrow: pythonScript(
          bench,
          'sales_pandas.py',
          file,
          REVENUE.by,
          REVENUE.response,
          ...REVENUE.predictors,
        ),
        duckdb: pythonScript(bench, 'sales_duckdb.py', file),
      },
      bench,
    );
    const work = `Group-by and regression, ${formatCount(rows)} rows (${Math.round(statSync(file).size / 1e6)} MB)`;
    const againstPandas = { work, ours: heddle, peer: 'pandas, statsmodels', theirs: pandas };
    yield timeRow({ ...againstPandas, target: { atMost: 0.75 } });
    yield memoryRow({ ...againstPandas, target: { atMost: 1 } });
    for (const [peer, theirs] of Object.entries({ 'pandas with `usecols`': narrow, DuckDB: duckdb })) {
      yield timeRow({ work, ours: heddle, peer, theirs });
      yield memoryRow({ work, ours: heddle, peer, theirs });
    }
  },
};
