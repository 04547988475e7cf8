// Writes `api/`, the record of what a release offers. With --check it compares instead.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { createPatch } from 'diff';
import { PACKAGE_DIR } from '../src/adapters/code/installation.ts';
import { commandsReport } from './api/commands.ts';
import { libraryReport } from './api/library.ts';
import { routesReport } from './api/routes.ts';

const REPORTS: Record<string, (scratch: string) => string | Promise<string>> = {
  'api/commands.txt': commandsReport,
  'api/routes.yaml': routesReport,
  'api/library.api.md': libraryReport,
};

function write(file: string, report: string): void {
  writeFileSync(join(PACKAGE_DIR, file), report);
  console.log(`Wrote ${file}`);
}

function compare(file: string, report: string): void {
  const committed = readFileSync(join(PACKAGE_DIR, file), 'utf8').replaceAll('\r\n', '\n');
  if (report === committed) return console.log(`${file} is current.`);
  console.error(createPatch(file, committed, report));
  console.error('The interface has changed. If no program that uses a release can break, run `npm run api`.');
  process.exitCode = 1;
}

const { values } = parseArgs({ options: { check: { type: 'boolean', default: false } } });
const scratch = mkdtempSync(join(PACKAGE_DIR, '.dist-'));
try {
  for (const [file, report] of Object.entries(REPORTS))
    (values.check ? compare : write)(file, await report(scratch));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
