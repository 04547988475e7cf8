import type { Block, Exactly, Step } from '../block.ts';
import { loop } from '../loop.ts';
import { sequence } from '../steps.ts';

type Trial = {
  draft: string;
  feedback: string;
};

type Drafter<T> = Step<{ input: { task: T; trials: Trial[] } }, string>;
type Critic<T> = Step<{ input: { task: T; draft: string } }, { done: boolean; feedback: string }>;
type Reflected = { draft: string; done: boolean; trials: Trial[] };

/** Drafts again, with every earlier draft and its feedback, until the critic is content (Shinn et al., 2023). */
export function reflexion<T>(
  drafter: Drafter<Exactly<T>>,
  critic: Critic<Exactly<T>>,
  options: { max: number },
): Block<{ input: T }, Reflected>;
export function reflexion(
  drafter: Drafter<unknown>,
  critic: Critic<unknown>,
  options: { max: number },
): Block<{ input: unknown }, Reflected> {
  return sequence((steps) =>
    steps
      .step('task', (s) => s.input)
      .step(
        'trials',
        loop(
          (): Reflected => ({ draft: '', done: false, trials: [] }),
          sequence((trial) =>
            trial
              .step('brief', (s) => ({ task: s.task, trials: s.input.trials }))
              .step('draft', drafter)
              .step('submission', (s) => ({ task: s.task, draft: s.draft }))
              .step('critique', critic)
              .step('reflection', ({ brief, draft, critique: { done, feedback } }) => ({
                draft,
                done,
                trials: [...brief.trials, { draft, feedback }],
              })),
          ),
          { max: options?.max, until: (s) => s.input.done },
        ),
      ),
  );
}
