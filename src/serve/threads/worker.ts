// The entry of each of the pool's processes, and of the thread inside it.
import { isMainThread } from 'node:worker_threads';

if (isMainThread) (await import('./keeper.ts')).startKeeping();
else await (await import('./work.ts')).startWorking();
