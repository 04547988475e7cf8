import type { ModelCall } from '../../audit/trace/calls.ts';
import { foldIterations } from '../../audit/trace/fold.ts';
import { traceRun } from '../../audit/trace/trace.ts';
import { count } from '../../core/grounding/count.ts';
import { homeOf } from '../../fabric/workspace.ts';
import { usageError } from '../arguments/usage-error.ts';
import { EXIT_STATUS } from '../exit-status.ts';
import type { TraceFlags } from '../flags.ts';
import { renderCall } from '../output/calls.ts';
import { print, printJson } from '../output/streams.ts';
import { styleOf } from '../output/style.ts';
import { renderTrace } from '../output/trace.ts';
import { recordNamed } from '../record.ts';

export function trace(ref: string, flags: TraceFlags): number {
  const traced = traceRun(recordNamed(ref), homeOf({}));
  const style = styleOf(process.stdout);
  if (flags.call !== undefined) {
    const call = callNumbered(traced.calls, flags.call);
    if (flags.json) printJson(call);
    else print(renderCall(call, style));
  } else if (flags.json) printJson(traced);
  else {
    const calls = flags.calls ? traced.calls.map((call) => renderCall(call, style)) : [];
    const tree = flags.all ? traced.tree : foldIterations(traced.tree);
    print([renderTrace({ ...traced, tree }, style), ...calls].join('\n\n'));
  }
  return EXIT_STATUS.ok;
}

function callNumbered(calls: readonly ModelCall[], text: string): ModelCall {
  const call = calls.find(({ number }) => String(number) === text);
  if (call) return call;
  const hint = `The run made ${count(calls.length, 'model call')}${calls.length > 0 ? ', numbered from 1' : ''}.`;
  throw usageError('unknown_call', `There is no call "${text}".`, hint);
}
