import type { State } from '../../../core/contracts/program.ts';
import { FabricError } from '../../../core/errors/fabric-error.ts';
import { workerIn, type Reply, type Worker } from '../reply.ts';
import { paragraphs } from './messages.ts';
import { topicKey, type Route, type Routes } from './routes.ts';
import { readVerdict } from './verdict.ts';

const PASSES_ON = /^[\s*_`#>]*ESCALATE(?![\p{L}\p{N}])[\s*_`:.]*/u;

type Asked = { question: string; topic?: string };
type Answer = { from: string; text: string };

/** A question on its way up. `guesses` are from those who passed it on. */
type Progress = {
  answers: Answer[];
  guesses: Answer[];
  consulted: Worker[];
  next: 'up' | 'answered' | Route['last'];
};

export function chooseRoute(state: State, { topics, other }: Routes): Route {
  const { topic = '' } = state.asked as Asked;
  return new Map(topics).get(topicKey(topic)) ?? other;
}

export function rolesToAsk(state: State): string[] {
  return (state.route as Route).levels[state.index as number] ?? [];
}

export function questionFor(state: State, { from, to }: { from: string; to: 'role' | 'user' }): string {
  const { question, topic } = state.asked as Asked;
  const text = `"${from}" asks${topic ? ` about ${topic}` : ''}: ${question}`;
  if (to === 'user') return text;
  return paragraphs(
    text,
    'If you cannot answer, start your reply with ESCALATE, then give your best guess, if any.',
  );
}

/** A role that failed or ran out of time has no reply. */
export function tallyLevel(state: State): Progress {
  const { levels, last } = state.route as Route;
  const answers: Answer[] = [];
  const before = state.previous as Progress | null;
  const guesses = [...(before?.guesses ?? [])];
  const consulted = [...(before?.consulted ?? [])];
  for (const reply of state.replies as (Reply | null)[]) {
    const said = readVerdict(reply?.text ?? '').feedback;
    const text = said.replace(PASSES_ON, '');
    if (reply) consulted.push(workerIn(reply));
    if (reply && text) (text === said ? answers : guesses).push({ from: reply.role, text });
  }
  const onward = (state.index as number) + 1 < levels.length ? 'up' : last;
  return { answers, guesses, consulted, next: answers.length > 0 ? 'answered' : onward };
}

/** What the model that asked is told. */
export function answerOf(state: State): { answers: Answer[]; consulted: Worker[]; note?: string } {
  const { answers, guesses, consulted, next } = state.climb as Progress;
  if (typeof state.user === 'string') return { answers: [{ from: 'the user', text: state.user }], consulted };
  if (next === 'answered') return { answers, consulted };
  const msg = 'Nobody answered, and the question may go no higher.';
  if (next === 'fail') throw FabricError.of('execution', { type: 'max_depth', msg });
  return { answers: guesses, consulted, note: `${msg} Anything here is a guess. Use your own judgement.` };
}
