import type { Json } from '../../../core/values/json.ts';
import type { Findings } from '../../format.ts';
import type { Pack } from '../schema.ts';
import { checkCompositions, reviewCompositions } from './check-compositions.ts';
import { checkAgents, checkPrompts, reviewPrompts } from './check-prompts.ts';
import { checkShape } from './check-shape.ts';
import { checkTemplates, reviewTemplates } from './check-templates.ts';
import { checkWorkflow, reviewWorkflow } from './check-workflow.ts';
import { declaredIn } from './declared.ts';
import { Place } from './place.ts';

/** Checks a document's shape and its references at once. `pack` is there if it has no problem. */
export function readPack(value: Json): Findings & { pack?: Pack } {
  const { pack, problems, warnings } = checkShape(value);
  if (problems.some(({ type }) => type === 'too_deep')) return { problems, warnings };

  const root = new Place(value);
  const declared = declaredIn(root);
  const broken = [checkPrompts, checkTemplates, checkAgents, checkWorkflow, checkCompositions].flatMap(
    (check) => [...check(root, declared)],
  );
  // A review of a faulty pack would report the faults' effects: a misspelt target leaves a state unreachable.
  if (!pack || broken.length > 0) return { problems: [...problems, ...broken], warnings };

  const reviews = [
    reviewPrompts(root, declared),
    reviewTemplates(root),
    reviewWorkflow(pack),
    reviewCompositions(root),
  ];
  return { pack, problems: [], warnings: [...warnings, ...reviews.flatMap((review) => [...review])] };
}
