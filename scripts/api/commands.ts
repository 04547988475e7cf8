import type { Argument, Command } from 'commander';
import { createProgram } from '../../src/cli/program.ts';

/** Every command, with its arguments and its flags. */
export function commandsReport(): string {
  return [...linesOf(createProgram(), [])].join('\n');
}

function* linesOf(command: Command, above: string[]): Iterable<string> {
  const names = [...above, command.name()];
  yield [...names, ...command.registeredArguments.map(spell)].join(' ');
  yield* command.options.map(({ flags }) => `  ${flags}`).sort();
  yield '';
  for (const below of command.commands) yield* linesOf(below, names);
}

function spell(argument: Argument): string {
  const name = `${argument.name()}${argument.variadic ? '...' : ''}`;
  return argument.required ? `<${name}>` : `[${name}]`;
}
