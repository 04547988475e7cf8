import { asText, type Position } from './machine.ts';

export type Said = { role: 'user' | 'assistant'; content: string };

/** The messages that the next turn is sent. They alternate, and the last is the user's. */
export function conversationAfter(opening: string, turns: readonly Position[]): Said[] {
  let latest = opening;
  let messages: Said[] = [{ role: 'user', content: opening }];
  for (const turn of turns) {
    latest = turn.message ?? latest;
    if (turn.reset) {
      messages = [{ role: 'user', content: latest }];
      continue;
    }
    add(messages, 'assistant', asText(turn.reply ?? ''));
    add(messages, 'user', turn.message ?? handover(turn));
  }
  return messages;
}

export function latestMessage(opening: string, turns: readonly Position[]): string {
  return turns.findLast(({ message }) => message !== undefined)?.message ?? opening;
}

/** An entered state runs at once, and a model needs something to reply to. */
function handover({ event, state, context }: Position): string {
  const summary = context && ` Context: ${context}`;
  return `[The event "${event}" moved the workflow to the state "${state}". Go on from here.${summary}]`;
}

/** Some endpoints refuse an empty message, or two in a row from one role. */
function add(messages: Said[], role: Said['role'], content: string): void {
  if (content.trim() === '') return;
  const last = messages.at(-1)!;
  if (last.role === role) last.content += `\n\n${content}`;
  else messages.push({ role, content });
}
