import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/sdk/types.js';
import { jsonOrText } from '../../core/values/json-or-text.ts';
import type { Json } from '../../core/values/json.ts';

/** A result as a step's value: its structured content, else its one block, else the list of its blocks. */
export function valueOf({ structuredContent, content }: CallToolResult): Json {
  if (structuredContent) return structuredContent as Json;
  const values = content.map(valueOfBlock);
  return values.length > 1 ? values : (values[0] ?? null);
}

/** What a tool that failed said about it. */
export function complaintOf({ structuredContent, content }: CallToolResult): string {
  const texts = content.flatMap((block) => (block.type === 'text' ? block.text : []));
  return texts.join('\n') || (structuredContent ? JSON.stringify(structuredContent) : 'It gave no reason.');
}

function valueOfBlock(block: ContentBlock): Json {
  switch (block.type) {
    case 'text':
      return readText(block.text);
    case 'resource_link':
      return { type: block.type, uri: block.uri, name: block.name };
    case 'resource': {
      const { resource } = block;
      const held = 'text' in resource ? { text: resource.text } : leftOut(resource.blob, resource.mimeType);
      return { type: block.type, uri: resource.uri, ...held };
    }
    case 'image':
    case 'audio':
      return { type: block.type, ...leftOut(block.data, block.mimeType) };
  }
}

function leftOut(base64: string, mediaType: string | undefined): Record<string, Json> {
  return { media_type: mediaType ?? null, bytes: Buffer.byteLength(base64, 'base64'), left_out: true };
}

/** Many servers write their JSON as text. */
function readText(text: string): Json {
  return /^\s*[[{]/.test(text) ? jsonOrText(text) : text;
}
