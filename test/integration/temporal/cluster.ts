import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, Connection } from '@temporalio/client';
import { temporalEngine } from '../../../src/temporal.ts';
import { builtCli } from '../../support/cli.ts';
import { freePort, serviceProgram, startService } from '../../support/services.ts';

export async function until(isSo, what = String(isSo)) {
  for (const deadline = Date.now() + 120_000; !(await isSo()); await sleep(20))
    if (Date.now() > deadline) throw new Error(`This never happened: ${what}`);
}

/** A Temporal server with every port on loopback, and workers of the built command line. */
export async function startCluster(cwd, workerEnv) {
  const [port, metricsPort] = [await freePort(), await freePort()];
  const server = await startService(
    serviceProgram('temporal'),
    [
      ...['server', 'start-dev', '--headless', '--ip', '127.0.0.1'],
      ...['--port', String(port), '--metrics-port', String(metricsPort)],
      ...['--dynamic-config-value', 'frontend.enableServerVersionCheck=false'],
    ],
    {
      cwd,
      env: { TEMPORAL_VERSION_CHECK_DISABLED: '1' },
      readyUrl: `http://127.0.0.1:${metricsPort}/metrics`,
    },
  );
  const address = `127.0.0.1:${port}`;
  const env = { TEMPORAL_ADDRESS: address, TEMPORAL_NAMESPACE: 'default', HEDDLE_TASK_QUEUE: 'heddle' };
  const engine = temporalEngine({ address });
  const refusal = () => engine.check().catch((error) => error.details?.[0].type ?? 'other');
  await until(async () => (await refusal()) === 'no_worker');
  const connection = Connection.lazy({ address });
  const workers = [];

  return {
    address,
    env,
    engine,
    workers,
    client: new Client({ connection }),
    async addWorker() {
      const child = spawn(process.execPath, [builtCli, 'worker', '--tools', 'tools.mjs'], {
        cwd,
        env: { ...process.env, ...env, ...workerEnv },
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      workers.push(child);
      const failed = once(child, 'exit').then(([status]) => `A worker ended with status ${status}.`);
      const started = await Promise.race([once(child.stdout, 'data'), failed]);
      if (typeof started === 'string') throw new Error(started);
      await until(async () => (await refusal()) === undefined);
    },
    async stop() {
      for (const child of workers) child.kill('SIGKILL');
      await connection.close();
      await server.stop();
    },
  };
}
