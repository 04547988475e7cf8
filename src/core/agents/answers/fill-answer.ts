import type { Answer, Evidence } from '../../contracts/answer.ts';
import type { ErrorDetail } from '../../errors/fabric-error.ts';
import { groundAnswer } from '../../grounding/ground.ts';
import { findReferences } from '../../grounding/references.ts';
import { parseKeyPath } from '../../values/key-path.ts';
import { joinAnswers, quoteAnswer } from './compose.ts';

/**
 * For a writer who may type numbers: they are quoted from `path`, and references are filled in.
 * Braces that name no source are only text.
 */
export function fillAnswer(
  template: string,
  evidence: Evidence,
  path = '',
): { answer: Answer; problems: ErrorDetail[] } {
  const roots = new Set(Object.keys(evidence.sources).map((id) => id.split('.')[0]));
  const pieces: Answer[] = [];
  const problems: ErrorDetail[] = [];
  let done = 0;
  for (const { start, end, target } of roots.size > 0 ? findReferences(template) : []) {
    if (!roots.has(String(parseKeyPath(target)?.[0]))) continue;
    const filled = groundAnswer(template.slice(start, end), evidence);
    pieces.push(quoteAnswer(template.slice(done, start), path), filled.answer);
    problems.push(...filled.problems);
    done = end;
  }
  return { answer: joinAnswers([...pieces, quoteAnswer(template.slice(done), path)], ''), problems };
}
