// Preloaded into the server under test: answers each message with its memory, after collecting garbage.
import process from 'node:process';
import { setTimeout as sleep } from 'node:timers/promises';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) {
  process.on('message', async () => {
    for (let pass = 0; pass < 3; pass++) {
      globalThis.gc();
      await sleep(200);
    }
    process.send(process.memoryUsage());
  });
}
