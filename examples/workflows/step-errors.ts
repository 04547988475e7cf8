import { setTimeout as sleep } from 'node:timers/promises';
import { tool, workflow, z } from 'heddle/builder';

const woken = new Set<string>();

// Stands in for a device that drops each first request. A retry has the same idempotency key.
const openLocker = tool({
  name: 'open_locker',
  input: z.object({ locker: z.string() }),
  run: ({ locker }, { idempotencyKey }) => {
    if (woken.delete(idempotencyKey)) return locker;
    woken.add(idempotencyKey);
    throw new Error('The locker was asleep.');
  },
});

// Stands in for a service that hangs.
const sendText = tool({ name: 'send_text', run: (_, { signal }) => sleep(60_000, 'sent', { signal }) });

export default workflow({ name: 'pickup', payload: z.object({ locker: z.string() }) })
  .step('opened', openLocker, { retry: { attempts: 3, backoffMs: 20 } })
  .step('text', sendText, { timeoutMs: 50, onError: 'continue' })
  .step('outcome', (s) => ({ opened: s.opened, texted: s.text !== null }))
  .build();
