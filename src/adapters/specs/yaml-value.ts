import type * as Yaml from 'yaml';
import type { ErrorDetail } from '../../core/errors/fabric-error.ts';
import { isList, isObject, type Json, type Key } from '../../core/values/json.ts';

export const MAX_YAML_DEPTH = 100;

const WHOLE_NUMBER = /^(?:[-+]?\d+|0x[\da-fA-F]+|0o[0-7]+)$/;
/** Schemas often give the ends of a 64-bit integer here, and their last digits do not matter. */
const BOUNDS = new Set<Key | undefined>(['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum']);

/** A problem at an offset into the source. */
export type YamlFault = ErrorDetail & { offset: number };

interface Anchored {
  value: Json;
  /** Its length and its depth, with its own aliases written out. */
  chars: number;
  depth: number;
}

export function tooDeep(offset: number): YamlFault {
  return { loc: [], type: 'too_deep', msg: `Values nest more than ${MAX_YAML_DEPTH} deep.`, offset };
}

/**
 * Turns parsed YAML into JSON in one pass. The library's own checks of keys and aliases take quadratic time,
 * and they count aliases whatever their size.
 */
export class YamlValue {
  readonly value: Json;
  readonly faults: YamlFault[] = [];
  readonly #yaml: typeof Yaml;
  readonly #maxChars: number;
  /** Undefined while the anchor's own value is being read. */
  readonly #anchors = new Map<string, Anchored | undefined>();
  #aliasedChars = 0;
  #deepest = 0;
  #isOverLimit = false;

  /** `maxChars` bounds what all the aliases stand for. */
  constructor(yaml: typeof Yaml, root: unknown, maxChars: number) {
    this.#yaml = yaml;
    this.#maxChars = maxChars;
    this.value = this.#read(root, []);
  }

  #read(node: unknown, loc: Key[]): Json {
    if (!this.#yaml.isNode(node) || this.#isOverLimit) return null;
    if (this.#yaml.isAlias(node)) return this.#follow(node, loc);
    if (!node.anchor) return this.#convert(node, loc);
    const [aliasedBefore, deepestBefore] = [this.#aliasedChars, this.#deepest];
    this.#anchors.set(node.anchor, undefined);
    this.#deepest = loc.length;
    const value = this.#convert(node, loc);
    const chars = node.range![1] - startOf(node) + this.#aliasedChars - aliasedBefore;
    // An anchor of the same name inside this one comes later in the text, and so stands.
    if (!this.#anchors.get(node.anchor))
      this.#anchors.set(node.anchor, { value, chars, depth: this.#deepest - loc.length });
    this.#deepest = Math.max(this.#deepest, deepestBefore);
    return value;
  }

  #convert(node: Yaml.Node, loc: Key[]): Json {
    this.#reach(loc.length, node);
    if (this.#yaml.isMap(node)) return this.#fieldsOf(node, loc);
    if (this.#yaml.isSeq(node)) return node.items.map((item, index) => this.#read(item, [...loc, index]));
    const { value, source = '' } = node as Yaml.Scalar<Json>;
    if (typeof value !== 'number') return value;
    if (!Number.isFinite(value))
      this.#refuse(node, { loc, type: 'finite_number', msg: 'A number must be finite.' });
    else if (isRounded(source, value) && !BOUNDS.has(loc.at(-1))) this.#refuse(node, inexact(loc, value));
    return value;
  }

  #fieldsOf({ items }: Yaml.YAMLMap, loc: Key[]): Json {
    const fields = new Map<string, Json>();
    const written = new Set<string>();
    for (const pair of items) {
      const key = pair.key as Yaml.Scalar;
      const name = String(this.#read(key, loc) ?? '');
      const below = [...loc, name];
      const value = this.#read(pair.value, below);
      if (name === '__proto__')
        this.#refuse(key, { loc: below, type: 'value_error', msg: 'This name is reserved.' });
      if (written.has(name)) this.#refuse(key, syntax('Map keys must be unique.', 'Keep one of the two.'));
      written.add(name);
      if (name === '<<' && key.type === 'PLAIN') this.#merge(fields, value, key);
      else fields.set(name, value);
    }
    return Object.fromEntries(fields);
  }

  #merge(fields: Map<string, Json>, value: Json, key: Yaml.Node): void {
    for (const source of isList(value) ? value : [value]) {
      if (!isObject(source)) return this.#refuse(key, syntax('Only mappings can be merged with "<<".'));
      for (const [name, item] of Object.entries(source)) if (!fields.has(name)) fields.set(name, item);
    }
  }

  #follow(alias: Yaml.Alias, loc: Key[]): Json {
    const anchored = this.#anchors.get(alias.source);
    if (!anchored) {
      const msg = `No finished anchor "&${alias.source}" comes before this alias.`;
      this.#refuse(alias, syntax(msg, 'Quote a text that starts with "*".'));
      return null;
    }
    this.#reach(loc.length + anchored.depth, alias);
    this.#aliasedChars += anchored.chars;
    if (this.#aliasedChars > this.#maxChars) {
      const msg = `Written out, the aliases take more than the limit of ${this.#maxChars} bytes.`;
      const hint = 'Use fewer, or raise limits.spec_bytes in fabric.md.';
      this.#stop({ loc: [], type: 'limit_exceeded', msg, hint, offset: startOf(alias) });
    }
    return anchored.value;
  }

  #reach(depth: number, node: Yaml.Node): void {
    this.#deepest = Math.max(this.#deepest, depth);
    if (depth > MAX_YAML_DEPTH) this.#stop(tooDeep(startOf(node)));
  }

  #refuse(node: Yaml.Node, detail: ErrorDetail): void {
    if (!this.#isOverLimit) this.faults.push({ ...detail, offset: startOf(node) });
  }

  #stop(fault: YamlFault): void {
    if (!this.#isOverLimit) this.faults.push(fault);
    this.#isOverLimit = true;
  }
}

function startOf({ range }: Yaml.Node): number {
  return range?.[0] ?? 0;
}

/** Whether a whole number would be written out again with other digits. */
function isRounded(written: string, value: number): boolean {
  if (Number.isSafeInteger(value) || !WHOLE_NUMBER.test(written)) return false;
  return String(BigInt(written)) !== String(value);
}

function inexact(loc: Key[], value: number): ErrorDetail {
  return {
    loc,
    type: 'inexact_number',
    msg: `This number is too large to be kept exactly: it would be read as ${value}.`,
    hint: 'Put an id in quotes. If its last digits do not matter, write it with an exponent, as 1.5e18.',
  };
}

function syntax(msg: string, hint?: string): ErrorDetail {
  return { loc: [], type: 'yaml_error', msg, hint };
}
