import type { Budget } from '../../core/contracts/settings.ts';
import { DEFAULT_BUDGET } from '../../core/contracts/settings.ts';
import { suggest } from '../../core/errors/suggest.ts';
import { jsonOrText } from '../../core/values/json-or-text.ts';
import { assignments } from './assignments.ts';
import { usageError } from './usage-error.ts';

/** Reads `--budget` flags. Whether a number is in range is for the fabric to say. */
export function parseBudget(given: readonly string[] | undefined): Partial<Budget> {
  const caps = [...assignments('--budget', given, 'max_tokens=20000')].map(([name, text]) => {
    if (!Object.hasOwn(DEFAULT_BUDGET, name))
      throw usageError(
        'unknown_budget',
        `There is no budget "${name}".`,
        suggest(name, Object.keys(DEFAULT_BUDGET)),
      );
    const value = jsonOrText(text.replace(/^\./, '0.'));
    if (typeof value !== 'number' && value !== null)
      throw usageError('bad_flag', `--budget ${name} takes a number, but got "${text}".`);
    return [name, value];
  });
  return Object.fromEntries(caps) as Partial<Budget>;
}
