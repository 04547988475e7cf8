import type { ErrorDetail } from '../../../core/errors/fabric-error.ts';
import type { Key } from '../../../core/values/json.ts';
import { offeredKeys } from '../prompts/turn.ts';
import type { Pack, Step } from '../schema.ts';

/** Warns of each agent step that waits for a tool which its model cannot call. */
export function reviewTerminations(pack: Pack): ErrorDetail[] {
  return Object.entries(pack.compositions).flatMap(([name, { steps }]) =>
    steps.flatMap((step, index) => review(pack, step, ['compositions', name, 'steps', index])),
  );
}

function review(pack: Pack, step: Step, loc: readonly Key[]): ErrorDetail[] {
  if (step.kind === 'parallel')
    return step.branches.flatMap((branch, index) => review(pack, branch, [...loc, 'branches', index]));
  if (step.kind !== 'agent') return [];
  const { tool_called: tool } = step.termination;
  const offered = offeredKeys(pack, pack.prompts[step.prompt_task]!, step.tools ?? []);
  if (tool === undefined || offered.includes(tool)) return [];
  return [
    {
      loc: [...loc, 'termination', 'tool_called'],
      type: 'tool_not_offered',
      msg: `The step "${step.id}" ends when "${tool}" is called, but its model is not offered that tool.`,
      hint: `List it in the "tools" of both the step and the prompt "${step.prompt_task}", whose "tool_policy" must allow it.`,
    },
  ];
}
