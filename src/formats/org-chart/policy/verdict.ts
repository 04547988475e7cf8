import type { State } from '../../../core/contracts/program.ts';
import type { ErrorDetail } from '../../../core/errors/fabric-error.ts';

export type Decision = 'approve' | 'revise' | 'reject';

export type Verdict = {
  verdict: Decision | null;
  /** The last `VERDICT:` holds none of the choices. Such a reply has no score, and never approves. */
  unclear: boolean;
  /** The number on the `CONFIDENCE:` line, held to 0..1. */
  stated: number | null;
  /** What the two lines come to. Null when the text has neither. */
  score: number | null;
  /** The text without the lines that hold only a verdict or a confidence. */
  feedback: string;
};

/** What a reviewer is told, so that `readVerdict` can read the reply. */
export const VERDICT_REQUEST =
  'End your reply with two lines: "VERDICT: " and one of approve, revise or reject; ' +
  'then "CONFIDENCE: " and a number from 0 to 1.';

export const CONFIDENCE_REQUEST =
  'End your reply with the line "CONFIDENCE: " and a number from 0 to 1, for how sure you are of your work.';

const SCORES = {
  approve: { most: 1, unstated: 0.9 },
  revise: { most: 0.6, unstated: 0.5 },
  reject: { most: 0.3, unstated: 0.1 },
};

const DECORATION = /[*_`]/g;
/** A list of the choices, as in `approve|revise|reject`, repeats the request and decides nothing. */
const VERDICT =
  /\bverdict"?\s{0,8}:[^\p{L}\p{N}]{0,12}(approve|accept|revise|reject)(?:e?d)?\b(?! ?[|/] ?(?:approve|revise|reject))/giu;
const VERDICT_LABEL = /\bverdict"?\s{0,8}:|^[ \t#>-]{0,8}verdict\b/gim;
const CONFIDENCE =
  /\bconfidence"?\s{0,8}:[\s"'[(<~]{0,12}(-?(?:\d{1,9}(?:[.,]\d{1,20})?|\.\d{1,20})(?:e-\d{1,3})?)(?!\d|\.\.\d)(?: ?(%)| ?(?:\/|out of) ?([1-9]\d{0,3}))?/gi;

/** Reads a reply's `VERDICT:` and `CONFIDENCE:` lines. Of each, the last counts. */
export function readVerdict(text: string): Verdict {
  const plain = text.replace(DECORATION, '');
  const last = [...plain.matchAll(VERDICT)].at(-1);
  const unclear = plain.slice(last ? last.index + last[0].length : 0).search(VERDICT_LABEL) >= 0;
  const word = unclear ? undefined : last?.[1]?.toLowerCase();
  const verdict = word === 'accept' ? 'approve' : ((word as Decision | undefined) ?? null);
  const stated = statedIn(plain);
  const score = verdict ? scoreOf(verdict, stated) : stated;
  const kept = text.split('\n').filter((line) => !isMarker(line));
  return { verdict, unclear, stated, score: unclear ? null : score, feedback: kept.join('\n').trim() };
}

export function scoreOf(verdict: Decision, stated: number | null): number {
  return Math.min(stated ?? SCORES[verdict].unstated, SCORES[verdict].most);
}

/** Sends a reviewer's reply back if its verdict is none of the choices. */
export function checkVerdict(state: State): { value: string } | { problems: ErrorDetail[] } {
  const text = state.reply as string;
  if (!readVerdict(text).unclear) return { value: text };
  const msg = 'The VERDICT line is not understood.';
  return { problems: [{ loc: [], type: 'unclear_verdict', msg, hint: VERDICT_REQUEST }] };
}

/** `40%` and `4/10` are 0.4: to clamp them would read doubt as certainty. */
function statedIn(plain: string): number | null {
  const [, digits, percent, outOf = '1'] = [...plain.matchAll(CONFIDENCE)].at(-1) ?? [];
  if (digits === undefined) return null;
  const number = Number(digits.replace(',', '.')) / (percent ? 100 : Number(outOf));
  return Math.min(1, Math.max(0, number));
}

function isMarker(line: string): boolean {
  const plain = line.replace(DECORATION, '');
  const rest = plain.replace(VERDICT, '').replace(CONFIDENCE, '');
  return rest !== plain && !/[\p{L}\p{N}]/u.test(rest);
}
