import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Message } from '@a2a-js/sdk';
import {
  ContentTypeNotSupportedError,
  RequestMalformedError,
  UnsupportedOperationError,
} from '@a2a-js/sdk/errors';
import { dataIn, textIn } from '../../adapters/a2a/parts.ts';
import { writeAtomically } from '../../adapters/store/files.ts';
import { sha256 } from '../../adapters/store/hash.ts';
import { journalFile } from '../../adapters/store/home.ts';
import type { Pending } from '../../core/contracts/run.ts';
import { describeError, FabricError } from '../../core/errors/fabric-error.ts';
import type { Json } from '../../core/values/json.ts';
import { parseAnswer } from '../../fabric/parse-answer.ts';
import type { ServeContext } from '../context.ts';
import type { RunView } from '../runs/service.ts';
import { contextOf } from './tasks.ts';

/** Gives a message to a paused run. If it does not fit the question, the result says why, and the run waits on. */
export async function answerTask(
  { service, workspace }: ServeContext,
  run: RunView,
  message: Message,
): Promise<string | undefined> {
  if (message.contextId && message.contextId !== contextOf(run))
    throw new RequestMalformedError(`The task ${run.run_id} belongs to another context.`);
  // Each message is tied to one question, so that one which is sent again cannot answer the next.
  const note = join(dirname(journalFile(workspace.home, run.run_id)), `a2a-${sha256(message.messageId)}`);
  const earlier = existsSync(note) ? readFileSync(note, 'utf8') : undefined;
  const wanted: unknown = earlier ?? message.metadata?.question;
  const pending = (run.status === 'paused' && run.result?.pending) || [];
  const question = pending.find(({ path }) => wanted === undefined || path === wanted);
  if (!question && earlier !== undefined) return undefined;
  if (!question) throw notWaiting(run, pending);

  const answer = answerIn(message, question);
  writeAtomically(note, [Buffer.from(question.path)]);
  try {
    await service.answer(run.run_id, { answer, question: question.path });
    return undefined;
  } catch (error) {
    const isMisfit =
      FabricError.is(error) && error.category === 'usage' && error.details[0]?.loc[0] === 'answer';
    if (!isMisfit || (await service.get(run.run_id)).result?.head !== run.result?.head) throw error;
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

function answerIn({ parts }: Message, question: Pending): Json {
  if (parts.some(({ content }) => content?.$case === 'raw'))
    throw new ContentTypeNotSupportedError('An answer is text or data. Files go with the first message.');
  const data = dataIn(parts);
  const text = textIn(parts);
  if (data.length > 1 || (data.length === 0 && !text))
    throw new RequestMalformedError('An answer needs text, or one data part.');
  return data.length === 1 ? data[0]! : parseAnswer(text, question);
}
