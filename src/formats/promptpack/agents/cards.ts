import { FabricError } from '../../../core/errors/fabric-error.ts';
import { mapValues, own } from '../../../core/values/json.ts';
import { agentCard, type AgentCard } from '../../agent-card.ts';
import type { Pack } from '../schema.ts';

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
    const { tags, input_modes: inputModes, output_modes: outputModes } = member;
    return agentCard({ id: key, name, description, version, tags, inputModes, outputModes }, address.href);
  });
}

export function describeMember({ agents, prompts }: Pack, key: string): string {
  const prompt = own(prompts, key);
  return (
    [own(agents?.members ?? {}, key)?.description, prompt?.description, prompt?.name].find(Boolean) ?? key
  );
}
