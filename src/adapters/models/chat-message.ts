import type { Attachment, Message } from '../../core/contracts/model.ts';

/** Anthropic refuses a request with more. */
const MAX_CACHE_MARKERS = 4;
const DATA_URL = /^data:([^;,]+);base64,/;

type Part = { cache_control?: { type: 'ephemeral' } } & (
  | { type: 'text'; text: string }
  | { type: 'image_url'; image_url: { url: string } }
  | { type: 'input_audio'; input_audio: { data: string; format: string } }
  | { type: 'file'; file: { file_data: string; filename: string } | { file_id: string; format: string } }
);

export type ChatMessage = {
  role: Message['role'];
  content: string | Part[] | null;
  tool_call_id?: string;
  tool_calls?: { id: string; type: 'function'; function: { name: string; arguments: string } }[];
};

/** Of too many cache markers, the first is kept, which other conversations share, and the latest. */
export function chatMessages(messages: readonly Message[], mayCache: boolean): ChatMessage[] {
  const marked = messages.filter(
    ({ cache, content, attachments }) => cache && (content || attachments?.length),
  );
  const kept = mayCache ? [...marked.slice(0, 1), ...marked.slice(1 - MAX_CACHE_MARKERS)] : [];
  return messages.map((message) => chatMessage(message, kept.includes(message)));
}

export function hasCacheMarker({ content }: ChatMessage): boolean {
  return Array.isArray(content) && content.some((part) => part.cache_control);
}

function chatMessage(message: Message, isMarked: boolean): ChatMessage {
  const { role } = message;
  const content = contentOf(message, isMarked);
  if (message.role === 'tool') return { role, content, tool_call_id: message.tool_call_id };
  if (message.role !== 'assistant' || !message.tool_calls?.length) return { role, content };
  const calls = message.tool_calls.map(({ id, ...called }) => ({
    id,
    type: 'function' as const,
    function: called,
  }));
  return { role, content: content || null, tool_calls: calls };
}

/** Plain text wherever that will do, since every server takes it. */
function contentOf({ content, attachments = [] }: Message, isMarked: boolean): string | Part[] {
  if (!isMarked && attachments.length === 0) return content;
  const parts = attachments.map(partOf);
  if (content) parts.unshift({ type: 'text', text: content });
  if (isMarked) parts.at(-1)!.cache_control = { type: 'ephemeral' };
  return parts;
}

function partOf(attachment: Attachment): Part {
  const { media_type: type, name = 'attachment' } = attachment;
  const url = 'url' in attachment ? attachment.url : `data:${type};base64,${attachment.data}`;
  if (type.startsWith('image/')) return { type: 'image_url', image_url: { url } };
  if ('url' in attachment) return { type: 'file', file: { file_id: url, format: type } };
  if (!type.startsWith('audio/')) return { type: 'file', file: { file_data: url, filename: name } };
  const format = type === 'audio/mpeg' ? 'mp3' : type.replace(/^audio\/(?:x-)?/, '');
  return { type: 'input_audio', input_audio: { data: attachment.data, format } };
}

/** The message that one on the wire stands for. */
export function plainMessage(message: ChatMessage): Message {
  const { role, tool_call_id: callId = '', tool_calls: calls, content } = message;
  const parts: Part[] = Array.isArray(content) ? content : [{ type: 'text', text: content ?? '' }];
  const attachments = parts.flatMap(attachmentsIn);
  const common = {
    content: parts.map((part) => (part.type === 'text' ? part.text : '')).join(''),
    ...(hasCacheMarker(message) && { cache: true as const }),
    ...(attachments.length > 0 && { attachments }),
  };
  if (role === 'tool') return { role, ...common, tool_call_id: callId };
  if (role !== 'assistant' || !calls) return { role, ...common };
  return { role, ...common, tool_calls: calls.map((call) => ({ id: call.id, ...call.function })) };
}

function attachmentsIn(part: Part): Attachment[] {
  if (part.type === 'text') return [];
  if (part.type === 'image_url') return [attachmentAt(part.image_url.url, 'image/*')];
  if (part.type === 'input_audio')
    return [{ media_type: `audio/${part.input_audio.format}`, data: part.input_audio.data }];
  const { file } = part;
  if ('file_id' in file) return [attachmentAt(file.file_id, file.format)];
  return [{ ...attachmentAt(file.file_data, 'application/octet-stream'), name: file.filename }];
}

function attachmentAt(url: string, assumedType: string): Attachment {
  const [head, type = assumedType] = DATA_URL.exec(url) ?? [];
  return head ? { media_type: type, data: url.slice(head.length) } : { media_type: type, url };
}
