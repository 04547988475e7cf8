import { HEDDLE_VERSION } from '../../adapters/code/installation.ts';
import type { Agent } from '../../core/contracts/agent.ts';
import { own } from '../../core/values/json.ts';
import { agentCard, type AgentCard } from '../../formats/agent-card.ts';
import { agentCards } from '../../formats/promptpack/agents/cards.ts';
import { readPack } from '../../formats/promptpack/read/read-pack.ts';
import type { ServeContext } from '../context.ts';
import type { Offer } from '../offers.ts';

const ANY_ORIGIN = 'http://localhost';

/** One agent, as it is served. */
export interface Endpoint {
  path: string;
  /** What the run service knows it by. A root agent that a skill hides has no name there. */
  target: string | undefined;
  isRoot: boolean;
  isPack: boolean;
  cardAt(origin: string): AgentCard;
}

export function endpointsOf({ workspace, offers, needsToken }: ServeContext): Endpoint[] {
  const { agents, skills, root } = workspace.specs.spec;
  // A skill wins a name that an agent has too, so only the root can be reached under such a name.
  const reachable = Object.values(agents).filter(({ name }) => name === root || !own(skills, name));
  return [
    ...reachable.map((agent) =>
      served(fabricCard(agent), own(skills, agent.name) ? undefined : agent.name, {
        isRoot: agent.name === root,
      }),
    ),
    ...[...offers.values()]
      .flatMap(packCards)
      .map(([target, card]) => served(card, target, { isPack: true })),
  ];

  function served(card: AgentCard, target: Endpoint['target'], role: Partial<Endpoint>): Endpoint {
    const spoken = card.supportedInterfaces[0]!;
    const path = new URL(spoken.url).pathname;
    const cardAt = (origin: string): AgentCard => ({
      ...card,
      supportedInterfaces: [{ ...spoken, url: origin + path }],
      capabilities: { streaming: true, pushNotifications: false },
      defaultOutputModes: [...new Set([...card.defaultOutputModes, 'application/json'])],
      ...(needsToken && {
        securitySchemes: { bearer: { httpAuthSecurityScheme: { scheme: 'Bearer' } } },
        securityRequirements: [{ schemes: { bearer: { list: [] } } }],
      }),
    });
    return { path, target, isRoot: false, isPack: false, cardAt, ...role };
  }
}

function fabricCard({ name, description, capabilities: tags }: Agent): AgentCard {
  const inputModes = ['text/plain', 'text/csv', 'application/json', 'application/octet-stream'];
  return agentCard(
    { id: name, name, description, version: HEDDLE_VERSION, tags, inputModes, outputModes: ['text/plain'] },
    `${ANY_ORIGIN}/a2a/agents/${encodeURIComponent(name)}`,
  );
}

/** With the name that runs it. `STEM` is a pack's entry agent, and `STEM#key` another. */
function packCards({ name, kind, chosen }: Offer): [string, AgentCard][] {
  const pack = kind === 'promptpack' && chosen ? readPack(chosen.document.value).pack : undefined;
  if (!pack) return [];
  const only = chosen?.entry;
  const stem = only === undefined ? name : name.slice(0, -`#${only}`.length);
  const cards = Object.entries(agentCards(pack, `${ANY_ORIGIN}/a2a/packs/${encodeURIComponent(stem)}`));
  return cards.filter(([key]) => key === (only ?? pack.agents?.entry)).map(([, card]) => [name, card]);
}
