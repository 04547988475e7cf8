import type { Json, JsonObject } from 'heddle';
import type { ValueColumn } from '../frame/table.ts';
import { roundEdges } from './bins.ts';
import { extentOf } from '../frame/extent.ts';
import { printable } from './labels.ts';

const MAX_AXIS_TITLE = 48;
const MAX_TICKS = 7;
/** Vega finds ticks through powers of ten, which beyond this differ between Node versions. */
const PORTABLE_SPAN = 1e18;

/** By the coarsest unit that a tick begins. */
const DATE_FORMATS = {
  year: '%Y',
  quarter: '%b %Y',
  month: '%b %Y',
  week: '%Y-%m-%d',
  date: '%Y-%m-%d',
  hours: '%d %b %H:%M',
  minutes: '%H:%M',
  seconds: '%H:%M:%S',
};

export function titleOf(name: string): string {
  return printable(name, MAX_AXIS_TITLE);
}

export function layer(mark: JsonObject, values: Json[], encoding: JsonObject): JsonObject {
  return { mark, data: { values }, encoding };
}

/** An axis of numbers that suits the values drawn on it. Only marks with a length need `zero`. */
export function numberAxis(field: string, name: string, drawn: ArrayLike<number>, zero = false): JsonObject {
  const values = Array.from(drawn).filter((value) => !Number.isNaN(value));
  const { min, max } = extentOf(zero ? [0, ...values] : values);
  const isWhole = values.every(Number.isInteger);
  const size = Math.max(Math.abs(min), Math.abs(max));
  const isYears = isWhole && min >= 1800 && max <= 2200;
  const isExtreme = size >= 1e15 || (size > 0 && size < 1e-5);
  const axis = {
    format: isYears ? 'd' : isExtreme ? '.12~g' : ',.12~r',
    ...(isWhole && max - min < MAX_TICKS && { tickCount: Math.max(1, max - min) }),
  };
  const room = min === max ? size / 10 || 1 : 0;
  const [low, high] = [zero && min === 0 ? 0 : min - room, max + room];
  const channel = { field, type: 'quantitative', title: titleOf(name) };
  if (high - low > 1 / PORTABLE_SPAN && high - low < PORTABLE_SPAN)
    return { ...channel, axis, scale: { zero, nice: true, ...(room > 0 && { domain: [low, high] }) } };
  const { edges } = roundEdges(low, high, (high - low) / MAX_TICKS);
  const scale = { zero, nice: false, domain: [edges[0]!, edges.at(-1)!] };
  return { ...channel, axis: { ...axis, values: edges }, scale };
}

export function dateAxis(field: string, name: string, axis: JsonObject = {}): JsonObject {
  const scale = { type: 'utc', padding: 8 };
  return { field, type: 'temporal', title: titleOf(name), scale, axis: { format: DATE_FORMATS, ...axis } };
}

export function valueAxis(field: string, { name, type }: ValueColumn, drawn: ArrayLike<number>): JsonObject {
  return type === 'date' ? dateAxis(field, name) : numberAxis(field, name, drawn);
}

/** Every so many items from the first, so that there are at most `count`. */
export function everyFew<Item>(items: readonly Item[], count = MAX_TICKS): Item[] {
  const step = Math.ceil(items.length / Math.max(1, count));
  return items.filter((_, index) => index % step === 0);
}
