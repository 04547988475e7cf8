import { nearNames } from '../../../core/errors/suggest.ts';
import { isObject } from '../../../core/values/json.ts';
import type { Names, Place } from './place.ts';

/** What a pack declares, for its references to name. */
export interface Declared {
  prompts: Names;
  fragments: Names;
  tools: Names;
  members: Names;
  states: Names;
  compositions: Names;
}

export function declaredIn(pack: Place): Declared {
  const section = (name: string, inner?: string): Names => {
    const place = pack.at(name);
    if (place.value === undefined) return isMisspelt(pack, name) ? undefined : [];
    return inner === undefined ? keysOf(place) : atLeastOne(keysOf(place.at(inner)));
  };
  return {
    prompts: atLeastOne(section('prompts')),
    fragments: section('fragments'),
    tools: section('tools'),
    members: section('agents', 'members'),
    states: section('workflow', 'states'),
    compositions: section('compositions'),
  };
}

function keysOf({ value }: Place): Names {
  return isObject(value) ? Object.keys(value) : undefined;
}

function atLeastOne(names: Names): Names {
  return names?.length ? names : undefined;
}

function isMisspelt(pack: Place, name: string): boolean {
  return pack.fields().some(({ key }) => nearNames(key, [name]).length > 0);
}
