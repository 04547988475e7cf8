import { usageError } from './usage-error.ts';

/** The values of a repeated `--flag name=VALUE`, by name. `example` is shown for a malformed one. */
export function assignments(
  flag: string,
  given: readonly string[] = [],
  example: string,
): Map<string, string> {
  const values = new Map<string, string>();
  for (const text of given) {
    const at = text.indexOf('=');
    if (at < 1)
      throw usageError(
        'bad_flag',
        `${flag} takes name=VALUE, but got "${text}".`,
        `For example: ${flag} ${example}`,
      );
    const name = text.slice(0, at);
    if (values.has(name)) throw usageError('repeated_flag', `${flag} sets "${name}" twice.`, 'Give it once.');
    values.set(name, text.slice(at + 1));
  }
  return values;
}
