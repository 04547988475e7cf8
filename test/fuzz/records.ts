import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { blobsOf } from '../../src/audit/record/open.ts';
import { mapValues } from '../../src/core/values/json.ts';
import { approval, nested, order, studio } from '../audit/programs.ts';
import { SALES, SALES_ANSWER, salesPlan } from '../audit/sales.ts';
import { sha256 } from '../audit/verify/records.ts';

/** Runs of each kind, taken apart so that they can be changed and put together again. */
export async function recordRuns(cwd) {
  writeFileSync(join(cwd, 'sales.csv'), SALES);
  const { run, runSupport } = studio({}, cwd);
  const asking = { instruction: 'Large sales by region?', inputs: { sales: 'sales.csv' } };
  const records = {
    planned: await run('analyst', { ...asking, script: [salesPlan(), SALES_ANSWER] }),
    nested: await run(nested(), { payload: { sizes: [1, 2, 3] } }),
    order: await run(order),
    paused: await run(approval),
    support: await runSupport(),
  };
  return mapValues(records, ({ id, bytes, journal, spec, blobs, outcome }) => ({
    id,
    head: journal.head,
    entries: String(bytes)
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line).entry),
    answer: outcome.answer,
    spec,
    specHash: journal.start.spec,
    blobs: blobsOf(journal)
      .filter((hash) => hash !== journal.start.spec)
      .map((hash) => blobs.get(hash)),
  }));
}

/** A journal's text, as docs/formats.md describes it. */
export function chained(entries) {
  let hash = '';
  const lineOf = (entry) => JSON.stringify({ hash: (hash = sha256(hash + JSON.stringify(entry))), entry });
  return entries.map((entry) => `${lineOf(entry)}\n`).join('');
}

/** A bundle in which every hash is right, whatever it holds. */
export function bundleOf({ id, entries, spec, specHash, blobs }) {
  const specBytes = Buffer.from(JSON.stringify(spec));
  const withSpec = entries.map((entry) =>
    entry.spec === specHash ? { ...entry, spec: sha256(specBytes) } : entry,
  );
  const files = Object.fromEntries([
    ...[specBytes, ...blobs]
      .map((bytes) => [`blobs/${sha256(bytes)}`, bytes])
      .sort(([a], [b]) => (a < b ? -1 : 1)),
    [`runs/${id}/journal.jsonl`, Buffer.from(chained(withSpec))],
  ]);
  const manifest = `${JSON.stringify({ format: 1, run_id: id, files: mapValues(files, sha256) }, null, 2)}\n`;
  return zipSync({ 'bundle.json': Buffer.from(manifest), ...files }, { level: 0 });
}
