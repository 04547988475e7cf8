import type { ErrorDetail } from '../../../core/errors/fabric-error.ts';
import { suggest } from '../../../core/errors/suggest.ts';
import { isList, isObject, leaves, valueAt, type Json, type Key } from '../../../core/values/json.ts';

/**
 * A value in a document, with its location. A part of the wrong shape reads as empty, so that references
 * can be checked in the same pass as a faulty shape.
 */
export class Place {
  readonly value: Json | undefined;
  readonly loc: readonly Key[];

  constructor(value: Json | undefined, loc: readonly Key[] = []) {
    this.value = value;
    this.loc = loc;
  }

  get key(): string {
    return String(this.loc.at(-1));
  }

  get text(): string | undefined {
    return typeof this.value === 'string' ? this.value : undefined;
  }

  at(...keys: readonly Key[]): Place {
    return new Place(valueAt(this.value, keys), [...this.loc, ...keys]);
  }

  fields(): Place[] {
    return isObject(this.value) ? Object.keys(this.value).map((key) => this.at(key)) : [];
  }

  items(): Place[] {
    return isList(this.value) ? this.value.map((_, index) => this.at(index)) : [];
  }

  leaves(): Place[] {
    return [...leaves(this.value ?? null, this.loc)].map(([loc, value]) => new Place(value, loc));
  }

  finding(type: string, msg: string, hint?: string): ErrorDetail {
    return { loc: this.loc, type, msg, hint };
  }
}

/** The names that may be referred to. Undefined when a fault in their declaration leaves them unknown. */
export type Names = readonly string[] | undefined;

export function* mustName(
  place: Place,
  noun: string,
  names: Names,
  name = place.text,
): Iterable<ErrorDetail> {
  if (name === undefined || !names || names.includes(name)) return;
  yield place.finding(
    `unknown_${noun}`,
    `There is no ${noun} ${JSON.stringify(name)}.`,
    suggest(name, names),
  );
}

export function* mustDiffer(places: readonly Place[], noun: string): Iterable<ErrorDetail> {
  const seen = new Set<string>();
  for (const place of places) {
    if (place.text === undefined) continue;
    if (seen.has(place.text)) {
      yield place.finding(`duplicate_${noun}`, `There is already a ${noun} ${JSON.stringify(place.text)}.`);
    }
    seen.add(place.text);
  }
}
