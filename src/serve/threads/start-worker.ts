import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { PACKAGE_DIR } from '../../adapters/code/installation.ts';
import type { Launch, ThreadData } from './protocol.ts';

/** Node lends a full heap 16 MB to stop its thread in. If more survives the nursery, the process aborts. */
const NURSERY_MB = 12;
/** From NODE_OPTIONS, these would override a thread's limits. Clearing them changes only heaps that are made later. */
const HEAP_FLAGS = ['--min-semi-space-size', '--max-semi-space-size', '--max-old-space-size'];

export function startWorker({ fabric, threadMemoryBytes, entry: file }: Launch, running: Int32Array): Worker {
  const workerData: ThreadData = { fabric, running };
  const entry = pathToFileURL(file);
  for (const flag of HEAP_FLAGS) setFlagsFromString(`${flag}=0`);
  const heapMb = threadMemoryBytes / (1 << 20);
  const resourceLimits = { maxOldGenerationSizeMb: heapMb, maxYoungGenerationSizeMb: NURSERY_MB };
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
