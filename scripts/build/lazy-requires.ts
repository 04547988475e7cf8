import { readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Plugin } from 'esbuild';
import { PACKAGE_DIR } from '../../src/adapters/code/installation.ts';

const LAZY_REQUIRE = /createRequire\(import\.meta\.url\)\('([^']+)'\)/g;
const SOURCE_DIR = join(PACKAGE_DIR, 'src', sep);

/**
 * Code that cannot await loads a library on first use with `createRequire(import.meta.url)('name')`.
 * As a plain `require`, esbuild bundles the library and still runs it only then.
 */
export function bundleLazyRequires(bundled: RegExp): Plugin {
  return {
    name: 'bundle-lazy-requires',
    setup(build) {
      build.onLoad({ filter: /\.ts$/ }, ({ path }) => {
        if (!path.startsWith(SOURCE_DIR)) return undefined;
        const contents = readFileSync(path, 'utf8').replace(LAZY_REQUIRE, (call, name: string) =>
          bundled.test(name) ? `require('${name}')` : call,
        );
        return { contents, loader: 'ts' };
      });
    },
  };
}
