import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Extractor, ExtractorConfig, ExtractorLogLevel } from '@microsoft/api-extractor';
import { PACKAGE_DIR } from '../../src/adapters/code/installation.ts';
import { writeDeclarations } from '../build/declarations.ts';

const MANIFEST = join(PACKAGE_DIR, 'package.json');
/** Comments may change freely, so they are left out of what is compared. */
const COMMENT_LINE = /^\s*(\/\/|\/\*\*).*\n/gm;

/** One module with each entry point as a namespace, so that a type which they share is reported once. */
function joinEntryPoints(): string {
  const { exports } = JSON.parse(readFileSync(MANIFEST, 'utf8')) as {
    exports: Record<string, { types?: string }>;
  };
  return Object.entries(exports)
    .filter(([, { types }]) => types)
    .map(([path, { types }]) => {
      const name = path.replace('.', 'heddle').replace('/', '_');
      return `export * as ${name} from '${types!.replace('.d.ts', '.js')}';\n`;
    })
    .join('');
}

/** Every public type, with all that it refers to. `folder` is scratch space inside the checkout. */
export function libraryReport(folder: string): string {
  writeDeclarations(join(folder, 'dist'));
  const entry = join(folder, 'entry.d.ts');
  writeFileSync(entry, joinEntryPoints());
  const silent = { default: { logLevel: ExtractorLogLevel.None } };
  const paths = { heddle: [join(folder, 'dist/src/index.d.ts')] };
  const compilerOptions = { module: 'nodenext', target: 'es2023', types: ['node'], strict: true, paths };
  const config = ExtractorConfig.prepare({
    configObject: {
      projectFolder: PACKAGE_DIR,
      mainEntryPointFilePath: entry,
      newlineKind: 'lf',
      compiler: { overrideTsconfig: { compilerOptions, files: [entry] } },
      apiReport: {
        enabled: true,
        reportFileName: 'library',
        reportFolder: folder,
        reportTempFolder: folder,
        includeForgottenExports: true,
      },
      messages: { extractorMessageReporting: silent, tsdocMessageReporting: silent },
    },
    configObjectFullPath: undefined,
    packageJsonFullPath: MANIFEST,
  });
  const { errorCount } = Extractor.invoke(config, {
    localBuild: true,
    messageCallback: (message) => (message.handled = message.logLevel !== ExtractorLogLevel.Error),
  });
  if (errorCount > 0) throw new Error('The public types could not be read.');
  return readFileSync(join(folder, 'library.api.md'), 'utf8').replace(COMMENT_LINE, '');
}

