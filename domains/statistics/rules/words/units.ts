import { type Field, isMoney, isNumber } from '../fields.ts';
import { type Mention, ofKind } from './mention.ts';
import { unitSpellings } from './vocabulary.ts';

const CURRENCIES = ['$', '€', '£'];
const POWERS = new Map(Object.entries({ k: 3, thousand: 3, million: 6, billion: 9, bn: 9 }));

/** Joins each number with its sign, scale or unit. One that does not fit its column stays, and so is refused. */
export function withUnitsPlaced(mentions: readonly Mention[]): Mention[] {
  const placed: Mention[] = [];
  for (const mention of mentions) {
    const previous = placed.at(-1);
    const field = ofKind(placed, 'column').at(-1)?.field;
    const joined = previous && join(previous, mention, field && isNumber(field) ? field : undefined);
    if (joined) placed.splice(-1, 1, ...joined);
    else placed.push(mention);
  }
  return placed;
}

function join(previous: Mention, mention: Mention, field: Field | undefined): Mention[] | undefined {
  const unit = mention.text.toLowerCase();
  if (mention.kind === 'number') {
    // After $ or £, a comma can only mark thousands.
    const text = /^[$£]$/.test(previous.text) ? mention.text.replaceAll(',', '') : mention.text;
    return field && priced({ ...mention, text }, previous.text, field);
  }
  if (previous.kind === 'in' && mention.kind !== 'column' && field?.units.includes(unit)) return [previous];
  if (previous.kind !== 'number') return undefined;
  const gap = mention.start > previous.end ? ' ' : '';
  const place = { text: `${previous.text}${gap}${mention.text}`, start: previous.start, end: mention.end };
  if (unitSpellings('%').includes(unit) && !previous.currency)
    return [{ kind: 'percent', value: previous.value, ...place }];
  // "Over 4 kg" must not be read as 4 grams.
  if (field?.units.includes(unit)) return [previous];
  const power = POWERS.get(unit);
  if (power && (mention.kind === 'unknown' || !gap))
    return [{ ...previous, ...place, value: shifted(previous.value, power), isScaled: true }];
  // The "m" of "1m" is not the level M.
  if (mention.kind === 'level' && (!gap || /^[kmb]$/.test(unit))) return [{ kind: 'unknown', ...place }];
  return field && priced(previous, unit, field);
}

function priced(number: Mention & { kind: 'number' }, unit: string, field: Field): Mention[] | undefined {
  const currency = CURRENCIES.find((sign) => unitSpellings(sign).includes(unit));
  if (!currency) return undefined;
  if (field.units.includes(currency)) return [number];
  return field.units.length === 0 && isMoney(field) ? [{ ...number, currency }] : undefined;
}

/** Times a power of ten, without turning 1.1 into 1100.0000000000002. */
export function shifted(value: number, power: number): number {
  return Number((value * Number(`1e${power}`)).toPrecision(15));
}
