import type { StepRecord } from '../../core/contracts/run.ts';
import type { Skill } from '../../core/contracts/skill.ts';
import { own } from '../../core/values/json.ts';
import { formatKeyPath } from '../../core/values/key-path.ts';
import { differenceOf } from './comparer.ts';
import type { Replay } from './replay.ts';

const OTHER_FABRIC = 'If the run had a skill of its own by this name, name its fabric with --fabric.';

/** A replay follows the recorded spec, so each skill that ran is held to the installed one of its name. */
export function checkSkills(replay: Replay, steps: readonly StepRecord[]): void {
  const { record, installed, compare } = replay;
  // A tool may have the name of a skill.
  for (const name of new Set(steps.flatMap(({ kind, component }) => (kind ? [] : component)))) {
    const recorded = own(record.spec.skills, name);
    const known = own(installed.spec.skills, name);
    if (!recorded) continue;
    compare.same(['spec', 'skills', name, 'name'], recorded.name, name);
    if (known) checkSkill(replay, recorded, known);
    else compare.note(`"${name}" is not installed here, so its SKILL.md is taken from the record.`);
  }
}

function checkSkill({ installed, compare }: Replay, recorded: Skill, known: Skill): void {
  const { name } = known;
  const loc = ['spec', 'skills', name];
  compare.same([...loc, 'runtime'], recorded.runtime, known.runtime, OTHER_FABRIC);
  const wording = `the wording of the answer of "${name}"`;
  compare.worded(wording, [...loc, 'answer'], recorded.answer, known.answer, OTHER_FABRIC);

  const found = differenceOf(contractOf(recorded), contractOf(known));
  if (!found) return;
  const at = [...loc, ...found.keys];
  if (own(installed.skillLocations, name)?.pack?.builtIn) {
    compare.tolerate(`the contract of "${name}"`, at, found.msg, OTHER_FABRIC);
  } else {
    compare.note(`The SKILL.md of "${name}" has changed. At ${formatKeyPath(at)}: ${found.msg}`);
  }
}

/** Without the parts that only a reader sees. */
function contractOf(skill: Skill): object {
  const { description, title, category, tags, guidance, references, answer, ...contract } = skill;
  return contract;
}
