import { z } from 'zod';
import type { Json, JsonObject } from '../../../core/values/json.ts';

const NUMBER = String.raw`(?:0|[1-9]\d*)`;
const PRERELEASE = String.raw`(?:${NUMBER}|\d*[a-zA-Z-][0-9a-zA-Z-]*)`;
const BUILD = '[0-9a-zA-Z-]+';
const SEMVER = new RegExp(
  String.raw`^v?${NUMBER}\.${NUMBER}\.${NUMBER}(?:-${PRERELEASE}(?:\.${PRERELEASE})*)?(?:\+${BUILD}(?:\.${BUILD})*)?$`,
);

export const IDENTIFIER = /^[a-zA-Z_][a-zA-Z0-9_]*$/;

export const text = z.string();
export const filled = text.min(1);
export const texts = z.array(text);
export const count = z.int().min(1);

/** A pack is parsed JSON already, so any value that is present will do. */
export const anyValue = z.custom<Json>((value) => value !== undefined);
export const anyObject: z.ZodType<JsonObject> = z.record(text, anyValue);

/** Text of a given form, described in words where zod would print the pattern. */
export function textLike(pattern: RegExp, words: string): z.ZodString {
  return text.regex(pattern, {
    error: ({ input }) => `Expected ${words}, but got ${JSON.stringify(input)}.`,
  });
}

export const version = textLike(SEMVER, 'a version such as "1.0.0"');
export const identifier = textLike(IDENTIFIER, 'a name of letters, digits and "_", with no digit first');

export function oneOrMore<T extends z.ZodType>(item: T, noun: string): z.ZodRecord<z.ZodString, T> {
  return z.record(text, item).refine((items) => Object.keys(items).length > 0, `Give at least one ${noun}.`);
}
