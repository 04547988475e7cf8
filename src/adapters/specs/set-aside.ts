import type { ErrorDetail } from '../../core/errors/fabric-error.ts';
import { own } from '../../core/values/json.ts';
import { childrenOf, reachableFrom, skillsOf } from './agent-tree.ts';
import type { Fault, LoadedSpecs } from './loaded-specs.ts';

type Broken = Record<string, ErrorDetail[]>;

/**
 * Takes faulty skills and agents out of the fabric, with all that uses them. What only uses a
 * broken part shares its problems, so that each problem is reported once.
 */
export function setAside(
  loaded: LoadedSpecs,
  faults: { skills?: Iterable<Fault>; agents?: Iterable<Fault> },
): LoadedSpecs {
  const { spec, drafts } = loaded;
  const located = (kind: 'skill' | 'agent', found: Iterable<Fault> = []): Fault[] =>
    [...found].map(([name, detail]) => [name, detail.file ? detail : loaded.locate(kind, name, detail)]);
  const skillFaults = located('skill', faults.skills);
  const agentFaults = located('agent', faults.agents);

  const brokenSkills = spread(loaded.brokenSkills, skillFaults, Object.keys(drafts.skills), (name) => {
    const skill = own(drafts.skills, name);
    return skill?.runtime === 'pipeline' ? skill.steps.map(({ component }) => component) : [];
  });
  const inherited = Object.entries(drafts.agents).flatMap(([name, agent]) =>
    skillsOf(agent).flatMap((skill) =>
      (own(brokenSkills, skill) ?? []).map((detail): Fault => [name, detail]),
    ),
  );
  const brokenAgents = spread(
    loaded.brokenAgents,
    [...agentFaults, ...inherited],
    Object.keys(drafts.agents),
    (name) => childrenOf(own(drafts.agents, name)),
  );

  const team = reachableFrom(drafts.team, drafts.agents);
  const ofTeam = agentFaults.filter(([name]) => team.has(name)).map(([, detail]) => detail);
  return {
    ...loaded,
    spec: { ...spec, skills: omit(spec.skills, brokenSkills), agents: omit(spec.agents, brokenAgents) },
    problems: [
      ...new Set([...loaded.problems, ...[...agentFaults, ...skillFaults].map(([, detail]) => detail)]),
    ],
    fatal: [...new Set([...loaded.fatal, ...ofTeam, ...(own(brokenAgents, spec.root) ?? [])])],
    brokenSkills,
    brokenAgents,
  };
}

function spread(
  known: Broken,
  faults: Fault[],
  names: string[],
  uses: (name: string) => readonly string[],
): Broken {
  const direct = new Map(Object.entries(known));
  for (const [name, detail] of faults) direct.set(name, [...(direct.get(name) ?? []), detail]);
  const entries = [...new Set([...direct.keys(), ...names])].map((name): [string, ErrorDetail[]] => {
    const used = new Set([name]);
    for (const user of used) for (const part of uses(user)) used.add(part);
    return [name, [...new Set([...used].flatMap((part) => direct.get(part) ?? []))]];
  });
  return Object.fromEntries(entries.filter(([, details]) => details.length > 0));
}

function omit<T>(record: Readonly<Record<string, T>>, broken: Broken): Record<string, T> {
  return Object.fromEntries(Object.entries(record).filter(([name]) => !Object.hasOwn(broken, name)));
}
