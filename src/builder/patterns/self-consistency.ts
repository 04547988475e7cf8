import { FabricError } from '../../core/errors/fabric-error.ts';
import { firstDifference } from '../../core/values/json.ts';
import type { Block, Exactly, Step } from '../block.ts';
import { each } from '../parallel.ts';
import { checkCounts } from './counts.ts';

type Vote<A> = {
  answer: A;
  votes: number;
};

type Election<A> = Vote<A> & {
  /** Whether another answer had as many votes. */
  tied: boolean;
  /** Most votes first. */
  tally: Vote<A>[];
};

interface Options<A> {
  samples: number;
  /** The part of an answer that is voted on. By default all of it, with a text trimmed. */
  key?: (answer: A) => unknown;
}

/**
 * Samples answers at once, and code counts the votes (Wang et al., 2022). A sample that fails or gives
 * null has no vote. A tie goes to the answer of the lowest-numbered sample.
 */
export function selfConsistency<T, A>(
  sampler: Step<{ input: Exactly<T> }, A>,
  options: Options<NonNullable<Exactly<A>>>,
): Block<{ input: T }, Election<NonNullable<Exactly<A>>>>;
export function selfConsistency(
  sampler: Step<{ input: unknown }, unknown>,
  options: Options<never>,
): Block<{ input: unknown }, Election<unknown>> {
  const { samples, key = trimmed } = { ...options };
  checkCounts('selfConsistency', { samples });
  return each((s) => Array.from({ length: samples }, () => s.input), sampler, {
    tolerant: true,
    merge: (s) => elect(s.input, key as typeof trimmed),
  });
}

function trimmed(answer: unknown): unknown {
  return typeof answer === 'string' ? answer.trim() : answer;
}

function elect(answers: readonly unknown[], keyOf: typeof trimmed): Election<unknown> {
  const groups: (Vote<unknown> & { key: unknown })[] = [];
  for (const answer of answers.filter((given) => given !== null)) {
    const key = keyOf(answer);
    const group = groups.find((known) => !firstDifference(known.key, key));
    if (group) group.votes++;
    else groups.push({ key, answer, votes: 1 });
  }
  const tally = groups.map(({ answer, votes }) => ({ answer, votes })).sort((a, b) => b.votes - a.votes);
  const [winner, second] = tally;
  if (winner) return { ...winner, tied: second?.votes === winner.votes, tally };
  const hint = "The run's warnings say why each failed.";
  throw FabricError.of('execution', { type: 'no_votes', msg: 'No sample gave an answer.', hint });
}
