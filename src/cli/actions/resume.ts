import type { Pending, RunResult } from '../../core/contracts/run.ts';
import type { Json } from '../../core/values/json.ts';
import { fabricOf } from '../../fabric/fabric.ts';
import { parseAnswer } from '../../fabric/parse-answer.ts';
import type { ResumeFlags } from '../flags.ts';
import { parseOut } from '../delivery/destinations.ts';
import { perform } from '../perform.ts';
import { openAndWarn } from '../workspace.ts';

export async function resume(ref: string, flags: ResumeFlags): Promise<number> {
  const workspace = await openAndWarn(flags);
  const out = parseOut(flags.out, [], workspace);
  const { answer: text, question, workflow, cache, tools, allowCommands } = flags;
  const answer = text === undefined ? undefined : (asked: Pending): Json => parseAnswer(text, asked);
  const options = { answer, question, program: workflow, cache, tools, allowCommands };
  // A bundle that was only looked at has not been taken into this home.
  const wordsFor = ({ run_id: id }: RunResult): string[] => [
    text === undefined && ref !== 'last' && !id.startsWith(ref) ? ref : id,
    ...(workflow === undefined ? [] : ['--workflow', workflow]),
    ...(tools === undefined ? [] : ['--tools', tools]),
    ...(allowCommands ? ['--allow-commands'] : []),
  ];
  return perform(
    (controls) => fabricOf(workspace).resume(ref, { ...options, ...controls }),
    flags,
    out,
    wordsFor,
  );
}
