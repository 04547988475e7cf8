import type { ErrorDetail } from '../core/errors/fabric-error.ts';
import { isLongNumber, quoteLongNumbers } from '../core/values/json-or-text.ts';

const MAX_PROBLEMS = 5;
const MAX_QUOTED_CHARS = 40;

/** The numbers in a caller's JSON that parsing could round, each with its place. */
export async function longNumbersIn(json: string): Promise<ErrorDetail[]> {
  if (quoteLongNumbers(json) === json) return [];
  const { visit } = await import('jsonc-parser');
  const problems: ErrorDetail[] = [];
  visit(json, {
    onLiteralValue(value: unknown, offset, length, _line, _column, place) {
      const written = json.slice(offset, offset + length);
      if (typeof value !== 'number' || !isLongNumber(written) || problems.length === MAX_PROBLEMS) return;
      const shown = length > MAX_QUOTED_CHARS ? `${written.slice(0, MAX_QUOTED_CHARS)}…` : written;
      problems.push({
        loc: place(),
        type: 'inexact_number',
        msg: `The number ${shown} is too large to be kept exactly.`,
        hint: 'Send it as text, in quotes. If its last digits do not matter, write it with an exponent, as 1.5e18.',
      });
    },
  });
  return problems;
}
