import { FabricError } from '../../../core/errors/fabric-error.ts';
import { mapValues, own } from '../../../core/values/json.ts';
import type { Pack } from '../schema.ts';

/** An agent's card in A2A 1.0. */
export interface AgentCard {
  name: string;
  description: string;
  version: string;
  supportedInterfaces: { url: string; protocolBinding: 'JSONRPC'; protocolVersion: '1.0' }[];
  capabilities: { streaming?: boolean; pushNotifications?: boolean };
  defaultInputModes: string[];
  defaultOutputModes: string[];
  skills: { id: string; name: string; description: string; tags: string[] }[];
}

/** Each member's card, by its key. The entry is served at `url`, and any other at `<url>/<key>`. */
export function agentCards(pack: Pack, url: string): Record<string, AgentCard> {
  if (!URL.canParse(url) || !/^https?:/i.test(url)) {
    const msg = `Expected an absolute http or https address, but got ${JSON.stringify(url)}.`;
    throw FabricError.of('usage', { loc: ['url'], type: 'url_parsing', msg });
  }
  return mapValues(pack.agents?.members ?? {}, (member, key) => {
    const { name = key, version = pack.version } = own(pack.prompts, key) ?? {};
    const description = describeMember(pack, key);
    const address = new URL(url);
    if (key !== pack.agents?.entry)
      address.pathname = `${address.pathname.replace(/\/$/, '')}/${encodeURIComponent(key)}`;
    return {
      name,
      description,
      version,
      supportedInterfaces: [{ url: address.href, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
      capabilities: {},
      defaultInputModes: member.input_modes,
      defaultOutputModes: member.output_modes,
      // A2A requires tags, and in its encoding an empty list is an absent one.
      skills: [{ id: key, name, description, tags: member.tags.length > 0 ? member.tags : [key] }],
    };
  });
}

export function describeMember({ agents, prompts }: Pack, key: string): string {
  const prompt = own(prompts, key);
  return (
    [own(agents?.members ?? {}, key)?.description, prompt?.description, prompt?.name].find(Boolean) ?? key
  );
}
