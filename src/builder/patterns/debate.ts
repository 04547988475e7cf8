import type { Block, Exactly, Kept, Step } from '../block.ts';
import { loop } from '../loop.ts';
import { parallel } from '../parallel.ts';
import { sequence } from '../steps.ts';
import { checkCounts } from './counts.ts';

type Speech = {
  /** From 1. */
  round: number;
  speaker: string;
  text: string;
};

type Floor<T> = { task: T; transcript: Speech[] };
type Debaters<T> = Record<string, Step<{ input: Floor<T> }, string>>;

/** In each round all speak at once, having heard the earlier rounds. Then a judge rules (Du et al., 2023). */
export function debate<T, V>(
  debaters: Debaters<Exactly<T>>,
  judge: Step<{ input: Floor<Exactly<T>> }, V>,
  options: { rounds: number },
): Block<{ input: T }, { verdict: Kept<Exactly<V>>; transcript: Speech[] }>;
export function debate(
  debaters: Debaters<unknown>,
  judge: Step<{ input: Floor<unknown> }, unknown>,
  options: { rounds: number },
): Block<{ input: unknown }, { verdict: unknown; transcript: Speech[] }> {
  const { rounds } = { ...options };
  checkCounts('debate', { rounds });
  return sequence((steps) =>
    steps
      .step(
        'rounds',
        loop(
          (s): Floor<unknown> => ({ task: s.input, transcript: [] }),
          sequence((round) =>
            round
              .step('floor', (s) => s.input)
              .step('speeches', parallel(debaters))
              .step('minutes', ({ floor, speeches, index }) => {
                const said = Object.entries(speeches).map(([speaker, text]) => ({
                  round: index + 1,
                  speaker,
                  text,
                }));
                return { ...floor, transcript: [...floor.transcript, ...said] };
              }),
          ),
          { max: rounds },
        ),
      )
      .step('verdict', judge)
      .step('ruling', (s) => ({ verdict: s.verdict, transcript: s.rounds.transcript })),
  );
}
