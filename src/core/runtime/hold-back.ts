import type { EventOf, RunEvent } from '../contracts/events.ts';
import type { SequenceNode } from '../contracts/plan-tree.ts';
import { orFailure } from './formula.ts';
import { rolledBack, type Execution } from './graph.ts';
import { isFinished, type NodeOutcome } from './outcome.ts';
import type { Place } from './place.ts';
import { runSequence } from './sequence.ts';

/**
 * Keeps replies, and the steps that read them, from listeners and memory until a sequence has finished. If it does not
 * finish, they leave the steps' records too. What a model's tools did has happened, and is told as usual,
 * but for a tool that only works out a value: that is more of what the model said.
 */
export async function runHeldBack(node: SequenceNode, execution: Execution): Promise<NodeOutcome> {
  const { place } = execution;
  const { run, frame } = place;
  const models = new Set<string>();
  const values = new Set<string>();
  const waiting: EventOf<'step_finished'>[] = [];
  const isHeld = (path: string): boolean =>
    models.has(path) || values.has(path) || ![...models].some((model) => path.startsWith(`${model}/`));
  const emit = (event: RunEvent): void => {
    if (event.type === 'step_started' && event.component === 'model') models.add(event.path);
    if (event.type === 'step_started' && event.component === 'value') values.add(event.path);
    if (event.type === 'step_finished' && isHeld(event.path)) waiting.push(event);
    else run.emit(event.type === 'reply_rejected' ? { ...event, problems: [] } : event);
  };

  const onRelease: (() => Promise<void>)[] = [];
  let isReleased = false;
  try {
    const outcome = await runSequence(node, {
      ...execution,
      place: { ...place, run: { ...run, emit, onRelease } },
    });
    isReleased = isFinished(outcome);
    if (!isReleased) return { ...outcome, parts: undefined, members: undefined };
    const ended = await orFailure(frame.path, async () => {
      for (const deferred of onRelease) await onceReleased(place, deferred);
      return outcome;
    });
    if (isFinished(ended)) return ended;
    // A deferred write failed, after steps that may have to be undone.
    const { undo = [] } = outcome;
    return node.on_failure === 'rollback' ? await rolledBack(ended, undo) : { ...ended, undo };
  } finally {
    for (const event of waiting) run.emit(isReleased ? event : { ...event, result: null });
    for (const { step } of isReleased ? [] : frame.all())
      if (step && isHeld(step.path)) Object.assign(step, { result: null, params: {} });
  }
}

/** Does the work now, unless replies are being held back. */
export async function onceReleased({ run }: Place, work: () => Promise<void>): Promise<void> {
  if (run.onRelease) run.onRelease.push(work);
  else await work();
}
