import type { Section } from '../../adapters/specs/sections.ts';
import type { Evidence } from '../../core/contracts/answer.ts';
import { withDefaults } from '../../core/contracts/params.ts';
import type { Skill } from '../../core/contracts/skill.ts';
import type { ErrorDetail } from '../../core/errors/fabric-error.ts';
import { nearNames, suggest } from '../../core/errors/suggest.ts';
import { readDraft } from '../../core/grounding/draft.ts';
import { parseFormat } from '../../core/grounding/formats.ts';
import { findReferences, type Reference } from '../../core/grounding/references.ts';
import { checkTypedNumbers } from '../../core/grounding/typed-numbers.ts';
import { parseKeyPath } from '../../core/values/key-path.ts';

type Fault = Pick<ErrorDetail, 'type' | 'msg' | 'hint'>;

/** What the guard would refuse in an `## Answer` section, as far as that shows without a result. */
export function checkAnswerTemplate(skill: Skill, section: Section): ErrorDetail[] {
  const template = section.lines.join('\n');
  const at = (offset: number, fault: Fault): ErrorDetail => {
    const above = template.slice(0, offset).split('\n');
    return { loc: [], ...fault, line: section.line + above.length, column: above.at(-1)!.length + 1 };
  };
  const draft = readDraft(template, evidenceOf(skill), 'prose');
  const hint = 'Return it in the result, or make it a param, and refer to it as in {{result.total}}.';
  return [
    ...findReferences(template).flatMap((reference) => {
      const fault = faultOf(reference, skill);
      return fault ? [at(reference.start, fault)] : [];
    }),
    ...checkTypedNumbers(draft, new Uint8Array(draft.prose.text.length)).faults.map(({ start, type, msg }) =>
      at(draft.prose.starts[start]!, { type, msg, hint }),
    ),
  ];
}

/** The defaults are there so that a default alpha allows its "95% CI". */
function evidenceOf({ name, params }: Skill): Evidence {
  const source = { path: name, component: name, result: {}, views: {}, origins: [] };
  return {
    sources: { [name]: { ...source, basis: 'computed', params: withDefaults(params, {}) } },
    quotable: [],
    columns: [],
    names: [name, ...Object.keys(params)],
  };
}

function faultOf({ target, format, closed }: Reference, skill: Skill): Fault | undefined {
  const unknown = (msg: string, hint?: string): Fault => ({ type: 'unknown_reference', msg, hint });
  if (!closed) return unknown('This reference is not closed.', 'End it with }}.');
  const keys = parseKeyPath(target)?.map(String);
  if (!keys) return unknown('This is not a reference.', 'Write it as {{result.key}}.');

  const steps =
    skill.runtime === 'pipeline' ? [...(skill.flow ?? []), ...skill.steps].map(({ id }) => id) : [];
  const ports = Object.keys(skill.runtime === 'pipeline' ? skill.bindings : skill.outputs);
  const roots = [...new Set(['result', 'params', ...ports, ...steps])];
  // After the skill's own name, a key that is no root is a field of the result.
  const isQualified = keys[0] === skill.name && !roots.includes(skill.name);
  const [root = 'result', key] = isQualified ? keys.slice(1) : keys;
  if (!roots.includes(root) && !isQualified) {
    const hint = nearNames(root, roots).length > 0 ? suggest(root, roots) : `Start from ${roots.join(', ')}.`;
    return unknown(`"${skill.name}" has no output "${root}".`, hint);
  }
  if (root === 'params' && key !== undefined && !Object.hasOwn(skill.params, key))
    return unknown(`"${skill.name}" has no param "${key}".`, suggest(key, Object.keys(skill.params)));
  const parsed = parseFormat(format);
  return 'msg' in parsed ? { type: 'bad_format', ...parsed } : undefined;
}
