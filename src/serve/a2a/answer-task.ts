import type { Message } from '@a2a-js/sdk';
import {
  ContentTypeNotSupportedError,
  RequestMalformedError,
  UnsupportedOperationError,
} from '@a2a-js/sdk/errors';
import { dataIn, textIn } from '../../adapters/a2a/parts.ts';
import { sha256 } from '../../adapters/store/hash.ts';
import type { Pending } from '../../core/contracts/run.ts';
import { describeError, FabricError } from '../../core/errors/fabric-error.ts';
import type { RunService, RunView, ServedAnswer } from '../runs/service.ts';
import { contextOf } from './tasks.ts';

const NO_SUCH_QUESTION = ['unknown_question', 'ambiguous_question', 'already_answered'];

/** Gives a message to a paused run. If it does not fit the question, the result says why, and the run waits on. */
export async function answerTask(
  service: RunService,
  run: RunView,
  message: Message,
): Promise<string | undefined> {
  if (message.contextId && message.contextId !== contextOf(run))
    throw new RequestMalformedError(`The task ${run.run_id} belongs to another context.`);
  const pending = (run.status === 'paused' && run.result?.pending) || [];
  const question: unknown = message.metadata?.question;
  if (question !== undefined && typeof question !== 'string') throw notWaiting(run, pending);
  const given = { ...answerIn(message), question, otherwise: pending[0]?.path };
  try {
    // The message's id is the answer's idempotency key, so one that is sent again cannot answer the next question.
    await service.answer(run.run_id, given, sha256(JSON.stringify(['a2a', message.messageId])));
    return undefined;
  } catch (error) {
    if (!FabricError.is(error) || error.category !== 'usage') throw error;
    const { type = '', loc = [] } = error.details[0] ?? {};
    if (type === 'not_waiting') throw notWaiting(run, []);
    if (NO_SUCH_QUESTION.includes(type)) throw notWaiting(run, pending);
    if (loc[0] !== 'answer' || (await service.get(run.run_id)).result?.head !== run.result?.head) throw error;
    return describeError(error.toJSON());
  }
}

function notWaiting({ run_id: id, status }: RunView, pending: readonly Pending[]): Error {
  if (pending.length > 0)
    return new RequestMalformedError(
      `metadata.question must be one of: ${pending.map(({ path }) => path).join(', ')}.`,
    );
  return new UnsupportedOperationError(
    `The task ${id} is not waiting for input: its run is ${status}. For a follow-up, send its contextId alone.`,
  );
}

function answerIn({ parts }: Message): ServedAnswer {
  if (parts.some(({ content }) => content?.$case === 'raw'))
    throw new ContentTypeNotSupportedError('An answer is text or data. Files go with the first message.');
  const data = dataIn(parts);
  const text = textIn(parts);
  if (data.length > 1 || (data.length === 0 && !text))
    throw new RequestMalformedError('An answer needs text, or one data part.');
  return data.length === 1 ? { answer: data[0] } : { typed: text };
}
