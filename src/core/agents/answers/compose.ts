import type { Answer, Claim, Source } from '../../contracts/answer.ts';
import type { ErrorReport } from '../../errors/fabric-error.ts';
import { cite } from '../../grounding/template.ts';
import type { Key } from '../../values/json.ts';

export const NO_ANSWER: Answer = { text: '', claims: [] };

const GAP = '\n\n';
const MONTH =
  '(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)';
const DAY = String.raw`\d\d?(?:st|nd|rd|th)?`;
const TIME = String.raw`(?:[01]?\d|2[0-4]):[0-5]\d(?::[0-5]\d(?:\.\d+)?)?`;
const MOMENTS = [
  String.raw`\d{4}-\d\d-\d\d(?:[T ]${TIME}(?:Z|[-+]\d\d:?\d\d)?)?`,
  String.raw`\d{4}/\d\d?/\d\d?|\d\d?/\d\d?/\d{4}|\d\d?\.\d\d?\.\d{4}|\d\d?-\d\d?-\d{4}`,
  String.raw`(?:${DAY} ${MONTH}|${MONTH} ${DAY}),? \d{4}`,
  TIME,
].join('|');
/** A hyphen that joins words or makes a range is no sign. */
const SIGN = String.raw`(?<![^\s(\[=:|*])[-−]`;
const EXPONENT = String.raw`[eE][-+]?\d\d?(?![\p{L}\d])`;
const NUMBER = String.raw`(?:${SIGN})?\d+(?:,\d{3})*(?:\.\d+)?(?:${EXPONENT})?`;
/** Not in a name or another number, and not a list's marker. */
const START = String.raw`(?<![\p{L}\d_.,]|^\s*(?=\d+[.)]\s))`;
const TYPED = new RegExp(String.raw`${START}(?:(${MOMENTS})(?!\d)|${NUMBER})`, 'gmu');

export function joinAnswers(answers: readonly Answer[], gap = GAP): Answer {
  let text = '';
  const claims: Claim[] = [];
  for (const answer of answers) {
    if (!answer.text) continue;
    if (text) text += gap;
    const shift = text.length;
    claims.push(
      ...answer.claims.map((claim) => ({ ...claim, start: claim.start + shift, end: claim.end + shift })),
    );
    text += answer.text;
  }
  return { text, claims };
}

/** What a model or an outside function said, as it said it: each number, date or time is only quoted. */
export function quoteAnswer(text: string, path: string): Answer {
  const claims = [...text.matchAll(TYPED)].map(({ 0: written, 1: moment, index }): Claim => {
    const value = moment ?? Number(written.replaceAll(',', '').replace('−', '-'));
    return {
      text: written,
      start: index,
      end: index + written.length,
      value,
      basis: 'quoted',
      ref: null,
      path,
    };
  });
  return { text, claims };
}

/** An answer with its numbers turned back into references, so that a model which reads it can reuse them. */
export function templateOf({ text, claims }: Answer, sources: Readonly<Record<string, Source>>): string {
  let template = '';
  let end = 0;
  for (const claim of claims) {
    if (claim.start < end) continue;
    template += text.slice(end, claim.start) + (referenceTo(claim, sources) ?? claim.text);
    end = claim.end;
  }
  return template + text.slice(end);
}

function referenceTo({ path, at }: Claim, sources: Readonly<Record<string, Source>>): string | undefined {
  if (!at) return undefined;
  const startsAt = (prefix: readonly Key[]): boolean => prefix.every((key, index) => key === at[index]);
  for (const [id, source] of Object.entries(sources)) {
    const isShown = at[0] === 'result' || at[0] === 'params' || Object.hasOwn(source.views, at[0]!);
    if (source.path === path && isShown) return cite(id, at);
    const origin = source.origins.find((part) => part.path === path && startsAt(part.from));
    if (origin) return cite(id, [...origin.at, ...at.slice(origin.from.length)]);
  }
  return undefined;
}

/** What an agent said and what went wrong, for a model that may cite `sources`. */
export function describeReport(
  { answer, errors }: { answer: Answer; errors: readonly ErrorReport[] },
  sources: Readonly<Record<string, Source>>,
): string {
  const failures = errors.map(({ message }) => `It reported a failure: ${message}`);
  return [...failures, templateOf(answer, sources)].filter(Boolean).join(GAP);
}

/** Puts several agents' sources or outputs under one set of names. A name that two use gets its owner's prefix. */
export function mergeNamed<T>(owners: Iterable<[string, Readonly<Record<string, T>>]>): Record<string, T> {
  const all = [...owners].flatMap(([owner, items]) =>
    Object.entries(items).map(([id, item]) => ({ owner, id, item })),
  );
  const distinct = all.filter(
    (entry, index) => all.findIndex(({ id, item }) => id === entry.id && item === entry.item) === index,
  );
  const merged = new Map<string, T>();
  for (const { owner, id, item } of distinct) {
    const isShared = distinct.some((other) => other.id === id && other.item !== item);
    let name = isShared ? `${owner.replace(/\W+/g, '_')}_${id}` : id;
    while (merged.has(name)) name += '_';
    merged.set(name, item);
  }
  return Object.fromEntries(merged);
}
