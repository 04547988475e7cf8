export interface TemporalOptions {
  /** The server, as `host:port`. By default `TEMPORAL_ADDRESS`, else `127.0.0.1:7233`. */
  address?: string | undefined;
  /** By default `TEMPORAL_NAMESPACE`, else `default`. */
  namespace?: string | undefined;
  /** All who use one queue must share a home. By default `HEDDLE_TASK_QUEUE`, else `heddle`. */
  taskQueue?: string | undefined;
}

export type Settings = Record<keyof TemporalOptions, string>;

export function settingsOf(
  { address, namespace, taskQueue }: TemporalOptions,
  env: Readonly<Record<string, string | undefined>> = process.env,
): Settings {
  return {
    address: address ?? (env.TEMPORAL_ADDRESS || '127.0.0.1:7233'),
    namespace: namespace ?? (env.TEMPORAL_NAMESPACE || 'default'),
    taskQueue: taskQueue ?? (env.HEDDLE_TASK_QUEUE || 'heddle'),
  };
}
