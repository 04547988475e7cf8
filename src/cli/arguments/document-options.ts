import type { DocumentOptions } from '../../fabric/documents/open-document.ts';
import type { DocumentFlags } from '../flags.ts';
import { assignments } from './assignments.ts';
import { usageError } from './usage-error.ts';

export function documentOptionsOf({ tools, bind, allowCommands, seed }: DocumentFlags): DocumentOptions {
  if (seed !== undefined && !/^\d{1,15}$/.test(seed))
    throw usageError('bad_flag', `--seed takes a whole number, but got "${seed}".`);
  return {
    tools,
    allowCommands,
    bind: bind && Object.fromEntries(assignments('--bind', bind, 'describe_data=summary')),
    seed: seed === undefined ? undefined : Number(seed),
  };
}

/** A flag that was ignored would leave its user believing that it had applied. */
export function refuseDocumentFlags({ tools, bind, allowCommands, seed, metrics }: DocumentFlags): void {
  const flags = { tools, bind, 'allow-commands': allowCommands, seed, metrics };
  const [name] = Object.entries(flags).find(([, value]) => value !== undefined) ?? [];
  if (name) throw usageError('bad_flag', `Only a PromptPack or an org-chart takes --${name}.`);
}
