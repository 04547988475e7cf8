import type { EffectEntry } from '../../adapters/store/journal-format.ts';
import { isRecalled } from '../../core/agents/step-lines.ts';
import type { AgentRecord, Pending, StepRecord } from '../../core/contracts/run.ts';
import type { RunRecord } from '../record/open.ts';
import { frameOf, parentOf } from '../record/paths.ts';
import type { Shapes } from './shapes.ts';

export interface Frame {
  path: string;
  parent?: Frame;
  /** Its own effects and the frames inside it, in the order in which the journal first names them. */
  items: (EffectEntry | Frame)[];
  /** Its effects at any depth. */
  effects: EffectEntry[];
  /** The position of its first step among the run's. */
  rank: number;
  /** The path of the node that it compensates. */
  undoes?: string;
  step?: StepRecord;
  agent?: AgentRecord;
  pending?: Pending;
}

export function isFrame(item: EffectEntry | Frame): item is Frame {
  return 'items' in item;
}

/** Built from the effects, so that a run which never ended has frames too. */
export function rootFrameOf({ journal, outcome }: RunRecord, shapes: Shapes): Frame {
  const root: Frame = { path: '', items: [], effects: [], rank: 0 };
  const frames = new Map([['', root]]);
  const frameAt = (path: string, placeAmong = atEnd): Frame => {
    const known = frames.get(path);
    if (known) return known;
    // A compensation goes beside what it undoes, where the order of a rollback shows.
    const undoes = shapes.at(path)?.isCompensation && !path.endsWith(']') ? parentOf(path) : undefined;
    const parent = frameAt(parentOf(undoes ?? path));
    const frame: Frame = { path, parent, items: [], effects: [], rank: Infinity, ...(undoes && { undoes }) };
    frames.set(path, frame);
    parent.items.splice(placeAmong(parent.items), 0, frame);
    return frame;
  };
  for (const entry of journal.effects.values()) {
    const frame = frameAt(frameOf(entry));
    frame.items.push(entry);
    for (const outer of upFrom(frame)) outer.effects.push(entry);
  }
  for (const agent of outcome?.agents ?? []) frameAt(agent.path).agent = agent;
  for (const [rank, step] of (outcome?.steps ?? []).entries()) {
    // The search or the recall that gave it is told instead.
    if (isRecalled(step)) continue;
    const frame = frameAt(step.path, afterSteps);
    frame.step = step;
    for (const outer of upFrom(frame)) outer.rank = Math.min(outer.rank, rank);
  }
  for (const pending of outcome?.pending ?? []) frameAt(frameOf(pending)).pending = pending;
  for (const frame of frames.values())
    if (shapes.groupAt(frame.path) ?? frame.path.endsWith(']')) sortAsDeclared(frame);
  return root;
}

function* upFrom(frame: Frame): Iterable<Frame> {
  for (let at: Frame | undefined = frame; at; at = at.parent) yield at;
}

function atEnd(items: Frame['items']): number {
  return items.length;
}

/** A step that never started has no effect to place it, and goes after those that did. */
function afterSteps(items: Frame['items']): number {
  return items.findLastIndex((item) => isFrame(item) || item.kind === 'check') + 1 || items.length;
}

/** A program's parts may have no effect, or race each other. Its compensations keep the journal's order. */
function sortAsDeclared(frame: Frame): void {
  const rankOf = ({ undoes, rank }: Frame): number =>
    undoes ? Number.MAX_VALUE : Math.min(rank, Number.MAX_SAFE_INTEGER);
  const sorted = frame.items.filter(isFrame).sort((a, b) => rankOf(a) - rankOf(b));
  let next = 0;
  frame.items = frame.items.map((item) => (isFrame(item) ? sorted[next++]! : item));
}
