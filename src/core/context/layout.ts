import type { Message } from '../contracts/model.ts';

/** An injection's text, and how it is to land. */
export interface Block {
  id: string;
  slot: 'system' | 'messages';
  messages: Message[];
  cache: boolean;
  /** Whether it is there in every round. */
  standing: boolean;
  /** Whether it comes before the user's message whatever set it off, as what is remembered does. */
  recalled: boolean;
  /** How long the transcript was when it landed. */
  after: number;
}

/** A request's own messages, before anything is injected. */
export interface Conversation {
  system: Message | undefined;
  history: readonly Message[];
  prompt: Message;
  /** The replies, tool results and corrections since the prompt. */
  transcript: readonly Message[];
}

export interface Layout {
  messages: Message[];
  landings: Map<string, { position: number; cached: boolean }>;
}

interface Entry {
  message: Message;
  ids: string[];
  /** Whether it may differ in the next round or call, so that no marker may follow it. */
  volatile?: boolean;
  /** The last entry of each such group is marked. There are four, the most that Anthropic accepts. */
  group?: 'system' | 'triggered system' | 'opening' | 'pinned';
}

/** Stable content first, and a cache marker only where all before it is stable. */
export function layOut(conversation: Conversation, blocks: readonly Block[], marks: boolean): Layout {
  if (blocks.length === 0 && !marks) return { messages: unchanged(conversation), landings: new Map() };
  const inSlot = (slot: Block['slot']): Block[] => blocks.filter((block) => block.slot === slot);
  const entries = [
    ...systemEntries(conversation.system?.content ?? '', inSlot('system')),
    ...messageEntries(conversation, inSlot('messages')),
  ];
  const markers = marks ? markersOf(entries) : [];
  const landings: Layout['landings'] = new Map();
  for (const [position, { ids }] of entries.entries()) {
    const cached = markers.some((marker) => marker >= position);
    for (const id of ids) if (!landings.has(id)) landings.set(id, { position, cached });
  }
  const messages = entries.map(({ message }, index): Message => {
    return markers.includes(index) ? { ...message, cache: true } : message;
  });
  return { messages, landings };
}

function unchanged({ system, history, prompt, transcript }: Conversation): Message[] {
  return system ? [system, ...history, prompt, ...transcript] : [...history, prompt, ...transcript];
}

function systemEntries(system: string, blocks: readonly Block[]): Entry[] {
  const joined = (lead: string, parts: readonly Block[], rest: Partial<Entry>): Entry[] => {
    const texts = parts.flatMap(({ messages }) => messages.map(({ content }) => content));
    const content = [lead, ...texts].filter(Boolean).join('\n\n');
    return content ? [{ message: { role: 'system', content }, ids: parts.map(({ id }) => id), ...rest }] : [];
  };
  const standing = blocks.filter((block) => block.cache && block.standing);
  const triggered = blocks.filter((block) => block.cache && !block.standing);
  const changing = blocks.filter((block) => !block.cache);
  return [
    ...joined(system, standing, { group: 'system' }),
    ...joined('', byLanding(triggered), { group: 'triggered system' }),
    ...joined('', changing, { volatile: true }),
  ];
}

function messageEntries({ history, prompt, transcript }: Conversation, blocks: readonly Block[]): Entry[] {
  const opens = (block: Block): boolean => block.recalled || (block.cache && block.standing);
  const having = (opening: boolean, cache: boolean): Block[] =>
    blocks.filter((block) => opens(block) === opening && block.cache === cache);
  const pinned = byLanding(having(false, true));
  const pinnedAt = (length: number): Entry[] =>
    pinned
      .filter(({ after }) => gapFrom(after, transcript) === length)
      .flatMap((block) => entriesOf(block, { group: 'pinned' }));
  const changing = (block: Block): Entry[] => entriesOf(block, { volatile: true });
  // Earlier exchanges come first, so that what was retrieved lies beside the question.
  const recalled = having(true, false).sort((a, b) => Number(holdsReplies(b)) - Number(holdsReplies(a)));
  const since = pinnedAt(0);
  for (const [index, message] of transcript.entries()) {
    since.push(plain(message));
    if (pinned.length > 0) since.push(...pinnedAt(index + 1));
  }
  return [
    ...having(true, true).flatMap((block) => entriesOf(block, { group: 'opening' })),
    ...history.map(plain),
    ...recalled.flatMap(changing),
    plain(prompt),
    ...since,
    ...having(false, false).flatMap(changing),
  ];
}

/** The first place from `index` on that does not part a call from its result. */
function gapFrom(index: number, transcript: readonly Message[]): number {
  let gap = Math.min(index, transcript.length);
  while (transcript[gap]?.role === 'tool') gap++;
  return gap;
}

function markersOf(entries: readonly Entry[]): number[] {
  const last = new Map<Entry['group'], number>();
  for (const [index, { volatile, group }] of entries.entries()) {
    if (volatile) break;
    if (group) last.set(group, index);
  }
  return [...last.values()];
}

function holdsReplies({ messages }: Block): boolean {
  return messages.some(({ role }) => role === 'assistant');
}

function byLanding(blocks: readonly Block[]): Block[] {
  return [...blocks].sort((a, b) => a.after - b.after);
}

function entriesOf({ id, messages }: Block, rest: Partial<Entry>): Entry[] {
  return messages.map((message) => ({ message, ids: [id], ...rest }));
}

function plain(message: Message): Entry {
  return { message, ids: [] };
}
