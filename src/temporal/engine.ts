import { z } from 'zod';
import { checkOptions, text } from '../fabric/check-options.ts';
import type { Engine } from '../fabric/engine.ts';
import type { Server } from './client/server.ts';
import { withSdk } from './problems.ts';
import { settingsOf, type TemporalOptions } from './settings.ts';

/** Temporal warns at 10,240 events, and ends a workflow at 51,200. */
const MAX_HISTORY = 4000;

export interface EngineOptions extends TemporalOptions {
  /** How many events a workflow's history may reach before it continues as new. By default 4,000. */
  maxHistory?: number | undefined;
}

/** For `loadFabric({ engine })`: runs are carried out by workers. It connects on first use. */
export function temporalEngine(options: EngineOptions = {}): Engine {
  const shape = { address: text, namespace: text, taskQueue: text, maxHistory: z.int().min(50).max(40_000) };
  checkOptions('temporalEngine', shape, options);
  let server: Promise<Server> | undefined;
  const connect = (): Promise<Server> =>
    (server ??= withSdk(() => import('./client/server.ts')).then(
      ({ Server }) => new Server(settingsOf(options)),
    ));
  return {
    check: async () => (await connect()).check(),
    async carry(home, runId, turn, controls) {
      const connected = await connect();
      const { carry } = await import('./client/carry.ts');
      return carry(connected, { home, runId, turn, maxHistory: options.maxHistory ?? MAX_HISTORY }, controls);
    },
  };
}
