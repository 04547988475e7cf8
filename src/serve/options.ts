import { z } from 'zod';
import {
  DOCUMENT_OPTIONS,
  FABRIC_OPTIONS,
  text,
  workflowOrModule,
  type Shape,
} from '../fabric/check-options.ts';
import type { FabricOptions } from '../fabric/workspace.ts';
import type { AccessOptions } from './access.ts';
import type { OfferOptions } from './offers.ts';
import type { QueueOptions } from './runs/queue-options.ts';
import type { PoolOptions } from './threads/pool.ts';

export interface ServeOptions
  extends Omit<FabricOptions, 'workflows'>, AccessOptions, OfferOptions, PoolOptions, QueueOptions {
  /** By default 8080. With 0, any free port. */
  port?: number | undefined;
  /** The folders that a `format: path` param may name. By default none. */
  roots?: readonly string[] | undefined;
  /** The largest upload. By default 100 MiB. */
  maxUploadBytes?: number | undefined;
  /** The largest body of any other request. By default 4 MiB. */
  maxJsonBytes?: number | undefined;
  /** How often an event stream sends a comment. By default every 15 seconds. */
  keepAliveMs?: number | undefined;
  /** Hears the server's own faults, of which a caller is told little. By default they are logged. */
  onError?: ((error: unknown) => void) | undefined;
}

export const DEFAULTS = { port: 8080, maxUploadBytes: 100 << 20, maxJsonBytes: 4 << 20, keepAliveMs: 15_000 };

const positive = z.int().min(1);
/** A timer with a longer delay fires at once. */
const delay = positive.max(0x7fff_ffff);

export const SERVE_OPTIONS: Shape<ServeOptions> = {
  ...FABRIC_OPTIONS,
  ...DOCUMENT_OPTIONS,
  workflows: z.array(workflowOrModule),
  documents: z.array(text),
  host: text.min(1),
  port: z.int().min(0).max(65_535),
  token: z.custom((given) => typeof given === 'string', 'Expected text.'),
  allowHosts: z.array(text),
  allowOrigins: z.array(text),
  roots: z.array(text),
  threads: positive,
  stepTimeoutMs: delay,
  threadMemoryBytes: z.int().min(32 << 20, 'Expected a number of bytes, of at least 32 MiB.'),
  maxRunning: positive,
  maxQueued: z.int().min(0),
  maxUploadBytes: positive,
  maxJsonBytes: positive,
  keepAliveMs: delay,
  onError: z.custom((given) => typeof given === 'function', 'Expected a function.'),
};
