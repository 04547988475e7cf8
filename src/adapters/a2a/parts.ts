import type { Part } from '@a2a-js/sdk';
import type { Json } from '../../core/values/json.ts';

export function textPart(value: string, mediaType = 'text/plain'): Part {
  return { content: { $case: 'text', value }, mediaType, filename: '', metadata: undefined };
}

export function dataPart(value: unknown, metadata?: Part['metadata']): Part {
  return { content: { $case: 'data', value }, mediaType: 'application/json', filename: '', metadata };
}

export function textIn(parts: readonly Part[], gap = '\n\n'): string {
  return parts
    .flatMap(({ content }) => (content?.$case === 'text' ? [content.value] : []))
    .join(gap)
    .trim();
}

export function dataIn(parts: readonly Part[]): Json[] {
  return parts.flatMap(({ content }) => (content?.$case === 'data' ? [(content.value ?? null) as Json] : []));
}
