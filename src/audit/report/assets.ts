import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUILT_IN_DIR, IS_BUILT, PACKAGE_DIR } from '../../adapters/code/installation.ts';

/** Code for a browser: a folder with `main.ts` and a style sheet, and the file that the build makes of them. */
export interface BrowserCode {
  folder: string;
  styleSheet: string;
  builtFile: string;
}

export interface Assets {
  script: string;
  style: string;
}

export const REPORT_CODE: BrowserCode = {
  folder: 'src/audit/report/browser',
  styleSheet: 'styles/report.css',
  builtFile: 'report-assets.json',
};

export async function loadAssets(code: BrowserCode): Promise<Assets> {
  if (!IS_BUILT) return compileAssets(code);
  return JSON.parse(readFileSync(join(BUILT_IN_DIR, code.builtFile), 'utf8')) as Assets;
}

export async function compileAssets({ folder, styleSheet }: BrowserCode): Promise<Assets> {
  const [script, style] = await Promise.all([compile(folder, 'main.ts'), compile(folder, styleSheet)]);
  return { script, style };
}

/** The directives of a Content-Security-Policy that allows these assets, embedded images and nothing else. */
export function policyFor({ script, style }: Assets): string[] {
  return [
    "default-src 'none'",
    `script-src ${hashSource(script)}`,
    `style-src ${hashSource(style)}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ];
}

function hashSource(text: string): string {
  return `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
}

/** It is not minified, so that whoever is sent a report can read what it runs. */
async function compile(folder: string, entry: string): Promise<string> {
  const { build } = await import('esbuild');
  const { outputFiles } = await build({
    entryPoints: [entry],
    absWorkingDir: join(PACKAGE_DIR, folder),
    bundle: true,
    write: false,
    format: 'iife',
    target: ['chrome100', 'firefox100', 'safari15.4'],
  });
  return outputFiles[0]!.text;
}
