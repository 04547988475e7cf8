export interface QueueOptions {
  /** How many runs go at once. By default 16. */
  maxRunning?: number | undefined;
  /** How many may wait for their turn. By default 1,000. */
  maxQueued?: number | undefined;
}
