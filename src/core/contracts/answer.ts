import type { Json, JsonObject, Key } from '../values/json.ts';
import type { ColumnProfile, View } from './artifact.ts';

export type Basis = 'computed' | 'quoted' | 'assumed';

/** One number in an answer. `start` and `end` are UTF-16 offsets into the answer's text. */
export interface Claim {
  text: string;
  start: number;
  end: number;
  value: Json;
  basis: Basis;
  /** The reference as written, without its format. Null for a number that was typed. */
  ref: string | null;
  /** The step that the value came from. */
  path: string | null;
  /** Where the value is within that step, such as `['result', 'p']` or `['data', 2, 'total']`. */
  at?: Key[];
}

export interface Answer {
  text: string;
  claims: Claim[];
}

/** A part of a source that another step produced, as the steps inside a pipeline do. */
export interface Origin {
  /** Where the part is in the source, such as `['result', 'step_results', 'fit']`. */
  at: Key[];
  path: string;
  /** Where it is in the step that produced it, such as `['result']`. */
  from: Key[];
  basis: Basis;
}

/** A finished step, as references see it: `<id>.result…`, `<id>.params…` and `<id>.<port>…`. */
export interface Source {
  path: string;
  component: string;
  basis: Basis;
  result: Json;
  /** With defaults filled in. */
  params: JsonObject;
  /** Only the outputs that a model may see. */
  views: Readonly<Record<string, View>>;
  /** The longest matching `at` wins. */
  origins: readonly Origin[];
  /** The keys of its result that hold text from which a typed number may be quoted. */
  quotable?: readonly string[];
  /** The field of its result that lists numbers as they were written. A claim shows the text and holds the number. */
  numerals?: string;
}

/** All that an answer may draw on. */
export interface Evidence {
  /** By step id. In a synthesis, an id may have two parts: `<delegation>.<step>`. */
  sources: Readonly<Record<string, Source>>;
  /** The user's own question and text inputs; never a supervisor's instruction. */
  quotable: readonly string[];
  /** The columns of every table in play, whose names and levels are not numbers. */
  columns: readonly ColumnProfile[];
  /** Other names that may hold digits, such as those of files and inputs. */
  names: readonly string[];
}
