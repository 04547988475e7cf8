import type { Block, Exactly, Step } from '../block.ts';
import { loop } from '../loop.ts';
import { each } from '../parallel.ts';
import { sequence } from '../steps.ts';
import { checkCounts } from './counts.ts';

type Proposer<T> = Step<{ input: { task: T; thoughts: string[]; option: number } }, string>;
type Scorer<T> = Step<{ input: { task: T; thoughts: string[] } }, number>;
type Line = { thoughts: string[]; score: number };

interface Options {
  /** How many thoughts a line has. */
  depth: number;
  /** How many next thoughts are proposed for each line. */
  breadth: number;
  /** How many lines go on to the next level. One by default. */
  keep?: number;
}

/** A beam search over lines of thought (Yao et al., 2023). Code ranks the scores; of equals, the earlier wins. */
export function treeOfThoughts<T>(
  proposer: Proposer<Exactly<T>>,
  scorer: Scorer<Exactly<T>>,
  options: Options,
): Block<{ input: T }, Line>;
export function treeOfThoughts(
  proposer: Proposer<unknown>,
  scorer: Scorer<unknown>,
  options: Options,
): Block<{ input: unknown }, Line> {
  const { depth, breadth, keep = 1 } = { ...options };
  checkCounts('treeOfThoughts', { depth, breadth, keep });
  const extend: Block<{ input: { task: unknown; thoughts: string[]; option: number } }, Line> = sequence(
    (steps) =>
      steps
        .step('stem', (s) => s.input)
        .step('thought', proposer)
        .step('line', ({ stem, thought }) => ({ task: stem.task, thoughts: [...stem.thoughts, thought] }))
        .step('score', scorer)
        .step('scored', ({ line, score }) => ({ thoughts: line.thoughts, score })),
  );
  return sequence((steps) =>
    steps
      .step('task', (s) => s.input)
      .step(
        'levels',
        loop(
          (): Line[] => [{ thoughts: [], score: 0 }],
          each(
            ({ task, input }) =>
              input.flatMap(({ thoughts }) =>
                Array.from({ length: breadth }, (_, option) => ({ task, thoughts, option })),
              ),
            extend,
            { merge: (s) => s.input.toSorted((a, b) => b.score - a.score).slice(0, keep) },
          ),
          { max: depth },
        ),
      )
      .step('best', (s) => s.levels[0]!),
  );
}
