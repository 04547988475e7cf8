import type { Claim } from '../../../core/contracts/answer.ts';
import type { ReportClaim } from '../model.ts';
import { pathIn, sourcesOf, type Scope } from './scope.ts';

const MARKDOWN_ESCAPE = /\\([!-/:-@[-`{-~])/g;

type Trail = Pick<ReportClaim, 'step' | 'lineage'>;

export function claimsOf(claims: readonly Claim[], scopes: readonly Scope[]): ReportClaim[] {
  const trails = new Map<string | null, Trail>();
  return claims.map((claim) => {
    const { text, start, end, value, basis, ref, path } = claim;
    const trail = trails.get(path) ?? trailOf(claim, scopes);
    trails.set(path, trail);
    return { text: text.replace(MARKDOWN_ESCAPE, '$1'), start, end, value, basis, ref, path, ...trail };
  });
}

function trailOf(claim: Claim, scopes: readonly Scope[]): Trail {
  for (const scope of scopes) {
    const path = pathIn(scope, claim);
    if (path === undefined) continue;
    const { ids, inputIds } = scope;
    // What an agent said in its own words stands on no step, not even its own.
    if (ids.has(path) && !scope.lineage.stepAt(path)) return { step: null, lineage: [ids.get(path)!] };
    const steps = scope.lineage.above([path]);
    const sources = sourcesOf(steps);
    const lineage = new Set([
      ...sources.flatMap((from) => ('input' in from && inputIds.get(from.input)) || []),
      ...steps.map((step) => ids.get(step.path)!),
      ...sources.flatMap((from) => ('path' in from && ids.get(from.path)) || []),
    ]);
    return { step: ids.get(path) ?? ids.get(steps.at(-1)!.path)!, lineage: [...lineage] };
  }
  return { step: null, lineage: [] };
}
