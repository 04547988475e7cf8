import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { PACKAGE_DIR } from '../../src/adapters/code/installation.ts';
import { publicEntries, skillDeclarations } from './sources.ts';

/** Writes the types of the public modules into `out`. Checking them is left to `npm run typecheck`. */
export function writeDeclarations(out: string): void {
  const project = join(dirname(out), 'tsconfig.json');
  const settings = {
    extends: join(PACKAGE_DIR, 'tsconfig.json'),
    compilerOptions: {
      noEmit: false,
      noCheck: true,
      declaration: true,
      emitDeclarationOnly: true,
      // What is marked internal is no part of the interface.
      stripInternal: true,
      outDir: out,
    },
    include: [...publicEntries(), ...skillDeclarations()].map((file) => join(PACKAGE_DIR, file)),
  };
  writeFileSync(project, JSON.stringify(settings));
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '--project', project], { stdio: ['ignore', 2, 2] });
  for (const file of skillDeclarations()) addSkillTypes(file, out);
}

/** Importing a pack then brings the types of its skills. */
function addSkillTypes(file: string, out: string): void {
  cpSync(join(PACKAGE_DIR, file), join(out, file));
  const index = join(out, dirname(file), 'index.d.ts');
  if (existsSync(index))
    writeFileSync(index, `/// <reference path="./skills.d.ts" />\n${readFileSync(index, 'utf8')}`);
}
