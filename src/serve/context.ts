import type { Workspace } from '../fabric/workspace.ts';
import type { Offers } from './offers.ts';
import type { RunService } from './runs/service.ts';
import type { Pool } from './threads/pool.ts';

/** What the routes of one server share. Each may throw a FabricError, which the server answers with. */
export interface ServeContext {
  workspace: Workspace;
  service: RunService;
  pool: Pool;
  /** The workflows, PromptPacks and org-charts that a request may name. */
  offers: Offers;
  /** Whether requests must carry a bearer token. */
  needsToken: boolean;
  /** Aborts when the server starts to shut down, so that streams end. */
  closing: AbortSignal;
}
