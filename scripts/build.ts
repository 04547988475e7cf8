// Builds `dist/`. With --fast it leaves out the type declarations, which take most of the time.
import { cpSync, mkdtempSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { builtInHash } from '../src/adapters/code/code-hash.ts';
import {
  CODE_HASHES_FILE,
  CORE_PACK_MODULE,
  PACKAGE_DIR,
  SPEC_READER_MODULE,
} from '../src/adapters/code/installation.ts';
import { cacheBuiltInSpecs } from '../src/adapters/specs/load.ts';
import { compileAssets, REPORT_CODE } from '../src/audit/report/assets.ts';
import { PAGE_CODE } from '../src/serve/page/document.ts';
import { bundle } from './build/bundle.ts';
import { writeDeclarations } from './build/declarations.ts';
import { thirdPartyNotices } from './build/notices.ts';
import { assets, entries, PROGRAM_ENTRIES } from './build/sources.ts';

const SWAP_ATTEMPTS = 10;

async function build(out: string, withDeclarations: boolean): Promise<void> {
  const started = new Date();
  const bundled = await bundle(entries(), out);
  writeFileSync(join(out, 'THIRD-PARTY-NOTICES.txt'), thirdPartyNotices(bundled));
  for (const file of assets()) cpSync(join(PACKAGE_DIR, file), join(out, file));
  for (const code of [REPORT_CODE, PAGE_CODE])
    writeFileSync(join(out, code.builtFile), JSON.stringify(await compileAssets(code)));
  cacheBuiltInSpecs(out);
  if (withDeclarations) writeDeclarations(out);
  const hashes = join(out, CODE_HASHES_FILE);
  writeFileSync(hashes, `${JSON.stringify(await codeHashes(), null, 2)}\n`);
  // ensure-built.js goes by this time, so a file that was saved during the build counts as newer.
  utimesSync(hashes, started, started);
}

async function codeHashes(): Promise<Record<string, string>> {
  const files = entries().filter((file) => !PROGRAM_ENTRIES.includes(file));
  const modules = [
    CORE_PACK_MODULE,
    SPEC_READER_MODULE,
    ...files.map((file) => file.slice(0, -extname(file).length)),
  ];
  const hashes = modules.map(async (module) => [module, await builtInHash(module)] as const);
  return Object.fromEntries(await Promise.all(hashes));
}

/** Another build may put its own `dist/` in place between the two renames, hence the attempts. */
function swapIn(out: string, scratch: string): void {
  const dist = join(PACKAGE_DIR, 'dist');
  for (let attempt = 1; ; attempt++) {
    try {
      return renameSync(out, dist);
    } catch (error) {
      if (attempt === SWAP_ATTEMPTS) throw error;
    }
    try {
      renameSync(dist, join(scratch, `replaced-${attempt}`));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    }
  }
}

const { values } = parseArgs({ options: { fast: { type: 'boolean', default: false } } });
const scratch = mkdtempSync(join(PACKAGE_DIR, '.dist-'));
try {
  const out = join(scratch, 'dist');
  await build(out, !values.fast);
  swapIn(out, scratch);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
