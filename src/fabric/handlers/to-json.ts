import type { FabricSpec } from '../../core/contracts/settings.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import type { Json, Key } from '../../core/values/json.ts';
import { formatKeyPath } from '../../core/values/key-path.ts';

/** A copy that is the same after a trip through the journal. What JSON would change in silence is an error. */
export function toJson(value: unknown, root: Key[], maxDepth: number): Json {
  const loc = [...root];
  const copyAt = (key: Key, item: unknown): Json => {
    loc.push(key);
    const copied = copy(item);
    loc.pop();
    return copied;
  };
  const copy = (item: unknown): Json => {
    if (item === null || item === undefined) return null;
    if (typeof item === 'string' || typeof item === 'boolean') return item;
    if (typeof item === 'number') {
      // Adding zero turns -0 into 0, as JSON does.
      return Number.isFinite(item)
        ? item + 0
        : refuse(loc, 'not_finite', `is ${item}`, 'Return null for a missing value.');
    }
    if (loc.length > maxDepth)
      return refuse(root, 'too_deep', `is nested more than ${maxDepth} deep (limits.json_depth)`);
    if (Array.isArray(item) || ArrayBuffer.isView(item))
      return Array.from(item as unknown[], (member, index) => copyAt(index, member));
    if (item instanceof Date && !Number.isNaN(item.getTime())) return item.toISOString();
    if (Object.prototype.toString.call(item) !== '[object Object]') {
      return refuse(loc, 'not_json', `is a ${Object(item).constructor.name}, which JSON cannot hold`);
    }
    const fields = Object.entries(item as object).filter(([, member]) => member !== undefined);
    return Object.fromEntries(fields.map(([key, member]) => [key, copyAt(key, member)]));
  };
  return copy(value);
}

function refuse(loc: Key[], type: string, problem: string, hint?: string): never {
  const msg = `${formatKeyPath(loc) || 'The value'} ${problem}.`;
  throw FabricError.of('execution', { loc, type, msg, hint });
}

/** A caller's value as JSON. What JSON cannot hold is the caller's mistake. */
export function givenJson(value: unknown, name: string, { limits }: FabricSpec): Json {
  try {
    return toJson(value, [name], limits.json_depth);
  } catch (error) {
    throw FabricError.is(error) ? new FabricError('usage', error.message, error.details) : error;
  }
}
