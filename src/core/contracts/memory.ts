import type { Formula } from './formula.ts';

/** Where an injection's text is recalled from. */
export type MemorySource = { store: string } & (
  | { kind: 'window'; turns: number }
  | { kind: 'summary'; keep_turns: number }
  | { kind: 'facts' }
  | { kind: 'search'; top_k: number; threshold: number; query?: Formula; embedding_model?: string }
);
