import { isFinished, type Member, type NodeOutcome, type Parts, type Value } from './outcome.ts';

/**
 * Replaces each group by the steps that finished in it, so that answers can treat nested steps as
 * they treat flat ones. A step that ran for each item of a list is named `<id>_<index>`.
 */
export function withGroupsOpened(parts: Parts): Map<string, NodeOutcome> {
  const opened = new Map<string, NodeOutcome>();
  for (const [id, part] of parts) {
    if (!part.members) {
      opened.set(id, part);
      continue;
    }
    const consumed: Value[] = [];
    for (const step of stepsIn(part.members, '', false)) {
      if (step.hidden || !isFinished(step.outcome))
        consumed.push(...Object.values(step.outcome.inputs ?? {}));
      else opened.set(freeName(step.id, opened, parts), step.outcome);
    }
    // What a hidden step took in has still been used up, and so is no result.
    const inputs = Object.fromEntries(consumed.entries());
    const { status, path } = part;
    if (status === 'failed' || status === 'skipped') opened.set(id, { ...part, parts: undefined, inputs });
    else if (consumed.length > 0) opened.set(id, { status: 'skipped', path, inputs });
  }
  return opened;
}

/** Whether any step finished in it. */
export function holdsResult(outcome: NodeOutcome): boolean {
  return outcome.members?.some((member) => holdsResult(member.outcome)) ?? isFinished(outcome);
}

function* stepsIn(members: readonly Member[], suffix: string, isHidden: boolean): Iterable<Member> {
  for (const { id, outcome, index, hidden = false } of members) {
    const own = index === undefined ? suffix : `${suffix}_${index}`;
    if (outcome.members) yield* stepsIn(outcome.members, own, isHidden || hidden);
    else yield { id: id + own, outcome, hidden: isHidden || hidden };
  }
}

function freeName(id: string, ...taken: Parts[]): string {
  let name = id;
  for (let count = 2; taken.some((parts) => parts.has(name)); count++) name = `${id}_${count}`;
  return name;
}
