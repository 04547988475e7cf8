import { under, type ErrorDetail } from '../errors/fabric-error.ts';
import { validate } from '../errors/validate.ts';
import { isObject, valueAt, type Json, type JsonObject, type Key } from '../values/json.ts';
import { IN_PLACE, keywords, NESTING, partsOf, type Keywords, type Schema } from './keywords.ts';
import { compilePattern, type Pattern } from './patterns.ts';

/** What applying a schema needs beside its text. Locations are inside the schema. */
export interface Reading {
  /** Where the `$ref` of each part leads. */
  targets: Map<Keywords, Schema>;
  patterns: Map<string, Pattern>;
  /** Why it cannot be applied at all. */
  faults: ErrorDetail[];
  /** The patterns that only trusted code may use. */
  unbounded: ErrorDetail[];
}

const readings = new WeakMap<JsonObject, Reading>();

export function readSchema(schema: JsonObject): Reading {
  if (!readings.has(schema)) readings.set(schema, new Reader().read(schema));
  return readings.get(schema)!;
}

class Reader {
  private readonly reading: Reading = { targets: new Map(), patterns: new Map(), faults: [], unbounded: [] };
  private readonly places = new Map<Keywords, { loc: readonly Key[]; base: Keywords }>();
  private readonly named = new Map<string, Keywords>();
  private readonly loopFree = new Set<Keywords>();

  read(root: Keywords): Reading {
    this.visit(root, [], root);
    // Following a reference may add places, which this loop then reaches too.
    for (const [part, { loc, base }] of this.places) {
      if (typeof part.$ref !== 'string') continue;
      const target = this.follow(part.$ref, base);
      if (target !== undefined) this.reading.targets.set(part, target);
      else this.fault([...loc, '$ref'], `"${part.$ref}" leads to no schema in this one.`);
    }
    const looping = [...this.places].find(([part]) => this.loops(part, new Set()));
    if (looping) this.fault(looping[1].loc, 'Its references go round in a circle.');
    return this.reading;
  }

  private visit(part: Keywords, loc: readonly Key[], outer: Keywords): void {
    if (this.places.has(part)) return;
    const base = typeof part.$id === 'string' && /^[^#]/.test(part.$id) ? part : outer;
    this.places.set(part, { loc, base });
    this.reading.faults.push(...under(loc, validate(keywords, part).problems));
    if (typeof part.$id === 'string') this.named.set(part.$id.replace(/#$/, ''), part);
    if (typeof part.$anchor === 'string') this.named.set(`#${part.$anchor}`, part);
    if (typeof part.pattern === 'string') this.compile(part.pattern, [...loc, 'pattern']);
    for (const source of Object.keys(part.patternProperties ?? {}))
      this.compile(source, [...loc, 'patternProperties', source]);
    for (const [keys, inner] of partsOf(part, NESTING)) this.visit(inner, [...loc, ...keys], base);
  }

  private compile(source: string, loc: readonly Key[]): void {
    const pattern = this.reading.patterns.get(source) ?? compilePattern(source);
    if (!pattern) {
      this.fault(loc, `/${source}/ is not a regular expression.`);
      return;
    }
    this.reading.patterns.set(source, pattern);
    if (pattern.isBounded) return;
    const msg = `/${source}/ is not an RE2 pattern, so matching it might never end.`;
    const hint = 'Write it without lookaround, backreferences, long Unicode names or counts over 1000.';
    this.reading.unbounded.push({ loc, type: 'invalid_schema', msg, hint });
  }

  private follow(ref: string, base: Keywords): Schema | undefined {
    const [id, fragment = ''] = ref.split('#');
    const start = id ? this.named.get(id) : base;
    if (!start) return undefined;
    if (/^[^/]/.test(fragment)) return this.named.get(`#${fragment}`);
    const keys = fragment.split('/').slice(1).map(unescapeKey);
    const target = valueAt(start as Json, keys);
    if (!isObject(target)) return typeof target === 'boolean' ? target : undefined;
    this.visit(target, [...this.places.get(start)!.loc, ...keys], start);
    return target;
  }

  /** Whether applying it would come back to a schema without having gone into the value. */
  private loops(part: Schema | undefined, open: Set<Keywords>): boolean {
    if (typeof part !== 'object' || this.loopFree.has(part)) return false;
    if (open.has(part)) return true;
    open.add(part);
    const next = [this.reading.targets.get(part), ...[...partsOf(part, IN_PLACE)].map(([, inner]) => inner)];
    if (next.some((inner) => this.loops(inner, open))) return true;
    this.loopFree.add(part);
    return false;
  }

  private fault(loc: readonly Key[], msg: string): void {
    this.reading.faults.push({ loc, type: 'invalid_schema', msg });
  }
}

function unescapeKey(key: string): string {
  const unescape = (text: string): string => text.replaceAll('~1', '/').replaceAll('~0', '~');
  try {
    return unescape(decodeURIComponent(key));
  } catch {
    return unescape(key);
  }
}
