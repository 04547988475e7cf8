import type { ModelCall } from '../../audit/trace/calls.ts';
import type { Message } from '../../core/contracts/model.ts';
import { describeError } from '../../core/errors/fabric-error.ts';
import { withoutControls } from '../../core/grounding/markdown.ts';
import { describeDuration, oneLine } from './measures.ts';
import type { Style } from './style.ts';
import { describeTokens, problemNotes } from './trace-leaves.ts';

/** Nothing is wrapped or cut. Only what a terminal would obey is spelt out, as `\u001b`. */
export function renderCall(call: ModelCall, { bold, dim }: Style): string {
  const { number, path, status, ms, usage, messages, sent, received, reply, error, problems } = call;
  const { model, temperature, max_tokens, json, tools } = call;
  const part = (title: string, text: string): string => `${dim(`── ${title} ──`)}\n${visible(text)}`;
  const asJson = (value: unknown): string => JSON.stringify(value, null, 2);
  return [
    [bold(`Call ${number}`), oneLine(path), status, ...describeTokens(usage), describeDuration(ms)].join(
      ' · ',
    ),
    sent
      ? part('sent, besides the messages', asJson(sent))
      : part('settings', asJson({ model, temperature, max_tokens, json, tools })),
    ...messages.map((message) => part(message.role, textOf(message))),
    reply && part('reply', reply.text),
    received !== undefined && part('received', asJson(received)),
    error && part('error', describeError(error)),
    problems.length > 0 && part('rejected', problemNotes(problems).join('\n')),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function textOf(message: Message): string {
  const calls = message.role === 'assistant' ? (message.tool_calls ?? []) : [];
  return [message.content, ...calls.map((call) => JSON.stringify(call))].join('\n');
}

function visible(text: string): string {
  return text.replace(
    /[^ -~]/g,
    (char) => withoutControls(char) || `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
