import { errorCode } from '../adapters/store/files.ts';
import { FabricError, messageOf } from '../core/errors/fabric-error.ts';
import type { Settings } from './settings.ts';

const PACKAGES = ['activity', 'client', 'common', 'worker', 'workflow'].map((name) => `@temporalio/${name}`);

/** Loads a module that imports the SDK, which is an optional peer. */
export async function withSdk<Module>(load: () => Promise<Module>): Promise<Module> {
  try {
    return await load();
  } catch (error) {
    if (!errorCode(error)?.endsWith('MODULE_NOT_FOUND') || !messageOf(error).includes('@temporalio/'))
      throw error;
    throw FabricError.of('usage', {
      type: 'missing_package',
      msg: "Temporal's SDK is not installed.",
      hint: `Install it beside Heddle: npm install ${PACKAGES.join(' ')}`,
    });
  }
}

export function unreachable({ address }: Settings): FabricError {
  return FabricError.of('dependency', {
    type: 'temporal_unreachable',
    msg: `No Temporal server answers at ${address}.`,
    hint: 'Set TEMPORAL_ADDRESS, or start one: temporal server start-dev',
  });
}

export function noWorker({ taskQueue, address }: Settings): FabricError {
  return FabricError.of('dependency', {
    type: 'no_worker',
    msg: `No worker is taking tasks from the queue "${taskQueue}" at ${address}.`,
    hint: 'Start one, with the same HEDDLE_HOME and fabric: heddle worker',
  });
}

export function unknownNamespace({ namespace, address }: Settings): FabricError {
  return FabricError.of('usage', {
    type: 'unknown_namespace',
    msg: `The Temporal server at ${address} has no namespace "${namespace}".`,
    hint: 'Create it, or set TEMPORAL_NAMESPACE.',
  });
}

export function stuck(runId: string): FabricError {
  return FabricError.of('dependency', {
    type: 'workflow_stuck',
    msg: "Workers keep failing to advance the run's workflow.",
    hint: `Check that all have one version of Heddle and one home, or see why: temporal workflow show -w ${runId}`,
  });
}
