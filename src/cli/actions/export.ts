import { openRun } from '../../audit/stored-run.ts';
import { count } from '../../core/grounding/count.ts';
import { usageError } from '../arguments/usage-error.ts';
import { EXIT_STATUS } from '../exit-status.ts';
import type { ExportFlags } from '../flags.ts';
import { printWarning } from '../output/problems.ts';
import { print, printJson } from '../output/streams.ts';
import { printable } from '../output/style.ts';
import { exportInput } from './export-input.ts';

const OTHER_FORMAT = /\.(csv|tsv|xlsx|jsonl?|parquet|gz|txt|md|html?)$/i;

export async function exportRun(ref: string, flags: ExportFlags): Promise<number> {
  if (flags.input !== undefined) return exportInput(ref, flags.input, flags);
  if (flags.out !== undefined && OTHER_FORMAT.test(flags.out)) {
    const hint =
      'End the name in .zip. For the data alone, add --input data; for a page, use "heddle report".';
    throw usageError('bad_flag', `A bundle is a zip, so "${flags.out}" would misname it.`, hint);
  }
  const run = await openRun(ref);
  const out = flags.out ?? `${run.id}.heddle.zip`;
  const exported = await run.export(out);
  const status = run.result?.status;
  if (status === 'cancelled' || status === undefined) {
    printWarning('The run did not finish, so it will not verify.');
  }
  if (flags.json) {
    printJson(exported);
    return EXIT_STATUS.ok;
  }
  const { inputs, earlier_runs: earlier, head } = exported;
  const lines = [
    `Wrote ${out}: run ${run.id}${earlier.length > 0 ? ` and ${count(earlier.length, 'earlier run')}` : ''}.`,
    `It holds the data${inputs.length > 0 ? ` (all of ${inputs.join(', ')})` : ''}, the fabric's Markdown, and every prompt and reply.`,
    ...(status === 'paused' ? [`The run is paused. To go on with it elsewhere: heddle resume ${out}`] : []),
    `Send its hash by another way, for --head: ${head}`,
  ];
  print(printable(lines.join('\n')));
  return EXIT_STATUS.ok;
}
