export interface Difference {
  kind: 'data' | 'params' | 'plan' | 'code';
  /** The input's name, `payload`, or the step's path: in B, unless only A has it. */
  at: string;
  text: string;
  /** Whether the input or step then gave anything else. */
  has_effect: boolean;
}

export type Found = Pick<Difference, 'kind' | 'text'>;
export type Pair<T> = readonly [T, T];
