import { z } from 'zod';
import type { JsonObject } from '../../../core/values/json.ts';
import type { Range } from './check-type.ts';
import type { When } from './sampling.ts';
import type { Score } from './scores.ts';

export const TRIGGER = z.enum([
  'every_turn',
  'sample_turns',
  'on_session_complete',
  'sample_sessions',
  'on_conversation_complete',
  'on_workflow_step',
]);

export const THRESHOLD = z.object({ operator: z.enum(['gte', 'lte', 'gt', 'lt', 'eq']), value: z.number() });

/** These are what the checks' functions take in `with`, so they are part of a stored run. */
export interface CheckSpec {
  type: string;
  by: Score['by'];
  params: JsonObject;
  /** What a model's score must lie in. */
  range?: Range;
}

export interface ValidatorSpec extends CheckSpec {
  prompt: string;
  of: 'message' | 'reply';
  blocks: boolean;
  message?: string;
}

export interface EvalSpec extends CheckSpec {
  id: string;
  threshold?: z.infer<typeof THRESHOLD>;
  metric?: NonNullable<Score['metric']>;
  message?: string;
}

export interface DueSpec {
  id: string;
  when: When;
  percentage: number;
  seed: number;
}
