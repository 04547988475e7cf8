import type { LoadedSpecs } from '../../adapters/specs/loaded-specs.ts';
import type { BlobSource } from '../../adapters/store/blobs.ts';
import type { RemoteMessage, RemoteReply } from '../../core/contracts/remote.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { own } from '../../core/values/json.ts';

interface Surroundings {
  specs: Pick<LoadedSpecs, 'spec'>;
  env: Readonly<Record<string, string | undefined>>;
  blobs: BlobSource;
}

/**
 * The agent is this fabric's, and never the one that the run recorded: a bundle from someone else
 * must not choose which variable is sent where.
 */
export async function callRemote(
  { specs, env, blobs }: Surroundings,
  name: string,
  message: RemoteMessage & { text: string; messageId: string; signal: AbortSignal },
): Promise<RemoteReply> {
  const agent = own(specs.spec.agents, name);
  if (agent?.kind !== 'remote' || agent.card !== message.card) {
    const msg = `This fabric has no remote agent "${name}" at ${message.card}, which the run calls.`;
    throw FabricError.of('spec', { type: 'unknown_agent', msg });
  }
  const { exchange } = await import('../../adapters/a2a/exchange.ts');
  return exchange({ ...message, agent, env, blobs });
}
