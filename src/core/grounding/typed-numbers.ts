import type { Claim, Evidence } from '../contracts/answer.ts';
import { leaves, valueAt } from '../values/json.ts';
import { roundTo, shift } from './decimal.ts';
import type { Draft, Fault } from './draft.ts';
import { hintsFor } from './hints.ts';
import { withoutNonNumbers } from './not-numbers.ts';
import { findNumerals, isYear, type Numeral } from './numerals.ts';
import { around, plainText } from './prose.ts';
import type { Span } from './references.ts';
import { provenance } from './resolve.ts';
import { stemOf } from './words.ts';

type Grounds = Omit<Claim, 'text' | 'start' | 'end'>;

/** A typed number that one of the exceptions allows, placed in the prose. */
export interface TypedClaim extends Span {
  claim: Grounds;
}

const ALPHA_BEFORE =
  /(?:\balpha|α|\blevel|\bsignificance)(?: threshold)?(?: ?[=:(] ?| (?:of |is |was |at )?)$/i;
const ALPHA_AFTER = /^[ -](?:alpha\b|α|level\b|significance\b)/i;
const CONFIDENCE_AFTER = /^[ -](?:family-wise )?(?:CIs?|confidence)\b/i;

/** Sorts the numbers that were typed into claims and faults. `skip` marks those already reported. */
export function checkTypedNumbers(draft: Draft, skip: Uint8Array): { claims: TypedClaim[]; faults: Fault[] } {
  const { prose, evidence } = draft;
  const quotations = quotationsIn(evidence);
  const alphas = alphasIn(evidence);
  const hint = hintsFor(draft);
  const claims: TypedClaim[] = [];
  const faults: Fault[] = [];
  for (const numeral of withoutNonNumbers(draft, findNumerals(prose.text))) {
    const { start, end, text } = numeral;
    if (skip.subarray(start, end).some(Boolean)) continue;
    const claim = assumed(prose.text, numeral, alphas) ?? quoted(prose.text, numeral, quotations);
    if (claim) claims.push({ start, end, claim });
    else {
      const msg = `"${text.slice(0, 40)}" is a typed number.`;
      faults.push({ start, end, type: 'ungrounded_number', msg, hint: hint(numeral) });
    }
  }
  return { claims, faults };
}

function valueOf({ value, isPercent, text }: Numeral): number | string {
  if (value === undefined) return text;
  return isPercent ? shift(value, -2) : value;
}

/** The ways in which a number can be recognised: with the word before it, or the word after. */
function signatures(text: string, numeral: Numeral): string[] {
  const { before, after } = around(text, numeral);
  const number = `${numeral.value ?? numeral.text.toLowerCase()}${numeral.isPercent ? '%' : ''}`;
  const previous = /(\p{L}+)[ $€£¥<>=≤≥#("“-]*$/u.exec(before)?.[1];
  const next = /^[ -]?(\p{L}+)/u.exec(after)?.[1];
  const standsAlone = isYear(numeral.text) || /^\d{4}-/.test(numeral.text);
  return [
    ...(previous ? [`${stemOf(previous)} ${number}`] : []),
    ...(next ? [`${number} ${stemOf(next)}`] : []),
    ...(standsAlone ? [numeral.text] : []),
  ];
}

type Quotations = ReadonlyMap<string, Pick<Claim, 'path' | 'at'>>;

/** A source's text comes last, so that a number which it shares with the question leads to it. */
function quotationsIn({ quotable, sources }: Evidence): Quotations {
  const inSources = Object.values(sources).flatMap(({ path, result, quotable: keys = [] }) =>
    keys.map((key) => ({ text: valueAt(result, [key]), path, at: ['result', key] })),
  );
  const found = new Map<string, Pick<Claim, 'path' | 'at'>>();
  for (const { text: raw, ...place } of [
    ...quotable.map((text) => ({ text, path: null })),
    ...inSources.reverse(),
  ]) {
    const text = typeof raw === 'string' ? plainText(raw) : '';
    for (const numeral of findNumerals(text)) {
      for (const signature of signatures(text, numeral)) found.set(signature, place);
      if (/^\d{4}-/.test(numeral.text)) found.set(numeral.text.slice(0, 4), place);
    }
  }
  return found;
}

function quoted(text: string, numeral: Numeral, quotations: Quotations): Grounds | undefined {
  const places = signatures(text, numeral).flatMap((signature) => quotations.get(signature) ?? []);
  // "is 30 days" may match one text by "is" and another by "days". The word after says more.
  const place = places.findLast(({ path }) => path !== null) ?? places[0];
  return place && { value: valueOf(numeral), basis: 'quoted', ref: null, ...place };
}

interface Alpha {
  alpha: number;
  path: string;
}

function alphasIn({ sources }: Evidence): Alpha[] {
  return Object.values(sources).flatMap((source) =>
    [...leaves(source.params, ['params'])].flatMap(([keys, value]) => {
      const name = String(keys.at(-1));
      if (typeof value !== 'number' || !/^(?:alpha|confidence|conf(?:idence)?_level)$/.test(name)) return [];
      return [{ alpha: name === 'alpha' ? value : complement(value), path: provenance(source, keys).path }];
    }),
  );
}

function complement(probability: number): number {
  return roundTo(1 - probability, 12);
}

function assumed(text: string, numeral: Numeral, alphas: readonly Alpha[]): Grounds | undefined {
  const { before, after } = around(text, numeral);
  const value = valueOf(numeral);
  const grounds: Grounds = { value, basis: 'assumed', ref: null, path: null };
  if (/\bper[ -]$/i.test(before) && /^10+$/.test(String(value)) && !numeral.isPercent) return grounds;
  const setting = alphas.find(({ alpha }) => {
    if (value === alpha) return ALPHA_BEFORE.test(before) || ALPHA_AFTER.test(after);
    return value === complement(alpha) && CONFIDENCE_AFTER.test(after);
  });
  return setting && { ...grounds, path: setting.path };
}
