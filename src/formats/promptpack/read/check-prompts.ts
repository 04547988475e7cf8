import type { ErrorDetail } from '../../../core/errors/fabric-error.ts';
import type { Declared } from './declared.ts';
import { mustDiffer, mustName, type Names, type Place } from './place.ts';

const VARIABLE_TYPES = ['string', 'number', 'integer', 'boolean', 'object', 'array'];

/** A prompt may call the pack's tools, and delegate to its agents. */
export function callable({ tools, members }: Declared): Names {
  return tools && members && [...tools, ...members];
}

export function* checkPrompts(pack: Place, declared: Declared): Iterable<ErrorDetail> {
  for (const prompt of pack.at('prompts').fields()) {
    for (const tool of prompt.at('tools').items()) yield* mustName(tool, 'tool', callable(declared));
    const variables = prompt.at('variables').items();
    yield* mustDiffer(
      variables.map((variable) => variable.at('name')),
      'variable',
    );
  }
}

export function* checkAgents(pack: Place, declared: Declared): Iterable<ErrorDetail> {
  const entry = pack.at('agents', 'entry');
  const members = pack.at('agents', 'members').fields();
  if (!members.some(({ key }) => key === entry.text)) yield* mustName(entry, 'prompt', declared.prompts);
  for (const member of members) {
    yield* mustName(member, 'prompt', declared.prompts, member.key);
    yield* mustName(member.at('state'), 'state', declared.states);
  }
}

export function* reviewPrompts(pack: Place, declared: Declared): Iterable<ErrorDetail> {
  for (const prompt of pack.at('prompts').fields()) {
    // A misspelt name here leaves the tool that was meant unblocked.
    for (const tool of prompt.at('tool_policy', 'blocklist').items())
      yield* mustName(tool, 'tool', callable(declared));
    for (const variable of prompt.at('variables').items())
      yield* mustName(variable.at('type'), 'type', VARIABLE_TYPES);
  }
}
