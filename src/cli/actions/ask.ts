import { fabricOf } from '../../fabric/fabric.ts';
import { pathsOf } from '../arguments/inputs.ts';
import { runOptionsOf } from '../arguments/run-options.ts';
import { usageError } from '../arguments/usage-error.ts';
import { sortWords } from '../arguments/words.ts';
import type { RunFlags } from '../flags.ts';
import { parseOut } from '../delivery/destinations.ts';
import { perform } from '../perform.ts';
import { openAndWarn } from '../workspace.ts';

export async function ask(words: readonly string[], flags: RunFlags): Promise<number> {
  const { text: question, files } = sortWords(words, 'heddle ask');
  if (question === undefined ? !canConverse(files, flags) : question.trim() === '') {
    const example = `heddle ask "Describe the data" ${files.join(' ') || 'FILE'}`;
    throw usageError('missing_question', 'There is no question.', `Ask one, in quotes: ${example}`);
  }
  const workspace = await openAndWarn(flags);
  const out = parseOut(flags.out, pathsOf(files, flags), workspace);
  const options = await runOptionsOf(files, flags, workspace);
  const fabric = fabricOf(workspace);
  if (question !== undefined)
    return perform((controls) => fabric.ask(question, { ...options, ...controls }), flags, out);

  const { converse } = await import('./converse.ts');
  return converse(fabric, options);
}

function canConverse(files: readonly string[], { input, conversation, json, out }: RunFlags): boolean {
  const hasSubject = files.length > 0 || input !== undefined || conversation !== undefined;
  return hasSubject && !json && !out && process.stdin.isTTY && process.stdout.isTTY;
}
