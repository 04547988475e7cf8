import type { Agent } from '../../core/contracts/agent.ts';
import { own } from '../../core/values/json.ts';
import type { ChartLowering } from './lowering.ts';
import type { Worker } from './reply.ts';
import type { Role } from './schema.ts';

const MODEL = 'model';

type Team = Pick<ChartLowering, 'chart' | 'host'>;

/** A role that is given work has an instance, even if it starts with none. */
export function instanceCount({ singleton, minInstances }: Role): number {
  return singleton ? 1 : Math.max(1, minInstances);
}

/** The agents that fit a role best, by name. Its instances take them in turn. */
export function agentsFor({ chart, host }: Team, role: string): string[] {
  const { agentType = [], capabilities, expertise } = own(chart.structure.roles, role)!;
  const named = agentType.find((type) => own(host.spec.agents, type));
  if (named) return [named];
  const scored = Object.values(host.spec.agents)
    .filter((agent) => overlap(agent, capabilities) > 0)
    .map((agent) => ({
      name: agent.name,
      // Expertise only breaks ties.
      score: overlap(agent, capabilities) * (expertise.length + 1) + overlap(agent, expertise),
    }));
  const best = Math.max(...scored.map(({ score }) => score));
  return scored.flatMap(({ name, score }) => (score === best ? [name] : [])).sort();
}

/** `instance` counts from 0. */
export function workerOf(team: Team, role: string, instance = 0): Worker {
  const agents = agentsFor(team, role);
  return { role, instance: `${role}-${instance + 1}`, agent: agents[instance % agents.length] ?? MODEL };
}

function overlap({ name, capabilities }: Agent, wanted: readonly string[]): number {
  const offered = new Set([name, ...capabilities].map(normalised));
  return wanted.filter((label) => offered.has(normalised(label))).length;
}

function normalised(label: string): string {
  return label.toLowerCase().replace(/[\s-]+/g, '_');
}
