import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { builtInFile, PACKAGE_DIR } from '../../adapters/code/installation.ts';
import type { ThreadData } from './protocol.ts';

const ENTRY = 'src/serve/threads/worker';
/** Node lends a full heap 16 MB to stop its thread in. If more survives the nursery, the process aborts. */
const NURSERY_MB = 12;
/** These would override a thread's limits. Clearing them changes only heaps that are made later. */
const HEAP_FLAGS = ['--min-semi-space-size', '--max-semi-space-size', '--max-old-space-size'];

export interface Launch {
  fabric: ThreadData['fabric'];
  memoryMb: number;
  /** By default this installation's own. */
  entry: string | undefined;
}

export function startWorker({ fabric, memoryMb, entry: file }: Launch, running: Int32Array): Worker {
  const workerData: ThreadData = { fabric, running };
  const entry = pathToFileURL(file ?? builtInFile(ENTRY));
  for (const flag of HEAP_FLAGS) setFlagsFromString(`${flag}=0`);
  const resourceLimits = { maxOldGenerationSizeMb: memoryMb, maxYoungGenerationSizeMb: NURSERY_MB };
  // The host's own flags, such as --input-type, need not suit a thread.
  const options = { workerData, execArgv: [], resourceLimits };
  const isSource = entry.pathname.endsWith('.ts');
  return isSource ? new Worker(fromSource(entry), { ...options, eval: true }) : new Worker(entry, options);
}

/** A thread inherits no loader, so in a checkout it registers its own. */
function fromSource(entry: URL): string {
  // By its file, since `require` would find a CommonJS build that cannot register itself in a thread.
  const tsx = pathToFileURL(join(PACKAGE_DIR, 'node_modules/tsx/dist/esm/api/index.mjs'));
  const settings = { tsconfig: join(PACKAGE_DIR, 'tsconfig.json') };
  return `import(${JSON.stringify(tsx)})
    .then(({ register }) => register(${JSON.stringify(settings)}))
    .then(() => import(${JSON.stringify(entry)}));`;
}
