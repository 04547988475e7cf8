import { extname } from 'node:path';
import type { StoredInput } from '../../core/contracts/run.ts';
import type { Pipeline } from './pipeline.ts';

/** The command line that runs a saved pipeline, and what its user must know of it. */
export function commandFor(
  name: string,
  { ports }: Pipeline,
  given: readonly StoredInput[],
): { command: string; notes: string[] } {
  const words = ['heddle', 'run', name];
  const notes = ports.size > 1 ? ['It takes several files, so name each with --input.'] : [];
  for (const [port, { name: input, file }] of ports) {
    const placeholder = `FILE${extname(file ?? '')}`;
    words.push(...(ports.size === 1 ? [placeholder] : ['--input', `${port}=${placeholder}`]));
    const options = Object.entries(given.find((stored) => stored.name === input)?.options ?? {});
    for (const [option, value] of options) {
      const text = typeof value === 'string' ? value : JSON.stringify(value);
      words.push('--read', `${ports.size === 1 ? '' : `${port}.`}${option}=${text}`);
    }
    if (options.length > 0)
      notes.push(
        `${file ?? input} was read with --read options, which a pipeline does not hold: give them again.`,
      );
  }
  return { command: words.map(forShell).join(' '), notes };
}

export function forShell(word: string): string {
  return /^[\w.,=/-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}
