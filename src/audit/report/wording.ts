import type { ToolCall } from '../../core/contracts/model.ts';
import type { Json } from '../../core/values/json.ts';

const MAX_TITLE_CHARS = 120;

export function documentTitle(subject: string): string {
  return `${clip(subject, MAX_TITLE_CHARS)} · Heddle`;
}

export function duration(ms: number): string {
  if (ms < 1) return '< 1 ms';
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function cost(dollars: number | null): string {
  if (dollars === null) return 'unknown';
  if (dollars > 0 && dollars < 0.0001) return '< $0.0001';
  return `$${dollars.toFixed(dollars > 0 && dollars < 1 ? 4 : 2)}`;
}

/** Every digit of a number, and a text without quotes. */
export function inFull(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function withToolCalls(text: string, calls: readonly ToolCall[]): string {
  return [text, ...calls.map((call) => `${call.name}(${call.arguments})`)].filter(Boolean).join('\n');
}

export function clip(text: string, length: number): string {
  const characters = [...text.slice(0, 2 * length + 2)];
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : text;
}
