import { FabricError } from '../../core/errors/fabric-error.ts';
import { suggest } from '../../core/errors/suggest.ts';
import { own } from '../../core/values/json.ts';
import type { Pack } from './schema.ts';

export interface Entry {
  kind: 'agent' | 'state' | 'prompt';
  key: string;
}

/** What a name stands for: an agent, else a state, else a prompt. `prompt:triage` says which. */
export function chooseEntry(pack: Pack, name: string | undefined): Entry {
  const all = entriesOf(pack);
  const entry =
    name === undefined
      ? defaultEntry(pack)
      : all.find(({ kind, key }) => name === key || name === `${kind}:${key}`);
  if (entry) return entry;
  const names = all.map(({ key }) => key);
  const msg =
    name === undefined
      ? 'The pack has several prompts, so name the one to run, as in FILE#name.'
      : `The pack has no agent, state or prompt "${name}".`;
  const type = name === undefined ? 'entry_needed' : 'unknown_entry';
  throw FabricError.of('usage', { loc: ['prompts'], type, msg, hint: suggest(name ?? '', names) });
}

/** There is none in a pack that is only a collection of prompts. */
export function defaultEntry({ agents, workflow, prompts }: Pack): Entry | undefined {
  const hasState = agents && own(agents.members, agents.entry)?.state !== undefined;
  if (agents && (hasState || !workflow)) return { kind: 'agent', key: agents.entry };
  if (workflow) return { kind: 'state', key: workflow.entry };
  const [key, ...others] = Object.keys(prompts);
  return others.length === 0 ? { kind: 'prompt', key: key! } : undefined;
}

export function entriesOf({ agents, workflow, prompts }: Pack): Entry[] {
  const named = (kind: Entry['kind'], record: object = {}): Entry[] =>
    Object.keys(record).map((key) => ({ kind, key }));
  return [
    ...named('agent', agents?.members),
    ...named('state', workflow?.states),
    ...named('prompt', prompts),
  ];
}
