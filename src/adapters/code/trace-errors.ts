import { SourceMap, type SourceMapPayload } from 'node:module';
import { resolve } from 'node:path';
import { type ErrorDetail, FabricError, messageOf } from '../../core/errors/fabric-error.ts';
import type { CompiledModule } from './compile.ts';

export type SourcePlace = Pick<ErrorDetail, 'file' | 'line' | 'column'>;

/** Finds the place in a pack's source at which an error was thrown. */
export type Locate = (error: unknown) => SourcePlace;

const FRAME = /([\w-]+\.js):(\d+)(?::(\d+))?/g;
const END_OF_LINE = 1_000_000;

/** By the entry of each module that has been loaded. */
const locators = new Map<string, Locate>();

/** For an error that reached no caller, and so may be from any loaded module. */
export function locateAnywhere(error: unknown): SourcePlace | undefined {
  return [...locators.values()].map((locate) => locate(error)).find(({ line }) => line !== undefined);
}

// Node's own source-map support is a switch for the whole process, which a library should leave alone.
export function locator(modules: readonly CompiledModule[], folder: string, entry: string): Locate {
  const maps = new Map(modules.map(({ name, map }) => [name, map]));
  const locate: Locate = (error) => {
    const stack = error instanceof Error ? (error.stack ?? '') : '';
    for (const [, name, line, column] of stack.matchAll(FRAME)) {
      const map = maps.get(name!);
      if (map === undefined) continue;
      const found = new SourceMap(JSON.parse(map) as SourceMapPayload).findEntry(
        Number(line) - 1,
        Number(column ?? END_OF_LINE) - 1,
      );
      if (!('originalSource' in found)) continue;
      const file = resolve(folder, decodeURIComponent(found.originalSource));
      return { file, line: found.originalLine + 1, ...(column && { column: found.originalColumn + 1 }) };
    }
    return { file: entry };
  };
  locators.set(entry, locate);
  return locate;
}

/** A copy of `object` whose functions name the source's file and line when they throw. */
export function traced<T extends object>(object: T, locate: Locate): T {
  const rethrow = (error: unknown): never => {
    if (FabricError.is(error)) throw error;
    const detail = { loc: [], type: 'code_error', msg: messageOf(error), ...locate(error) };
    throw new FabricError('execution', detail.msg, [detail], { cause: error });
  };
  const guard =
    (method: (...args: unknown[]) => unknown) =>
    (...args: unknown[]): unknown => {
      try {
        const value = method.apply(object, args);
        return value instanceof Promise ? value.catch(rethrow) : value;
      } catch (error) {
        return rethrow(error);
      }
    };
  const members = memberNames(object).map((name) => {
    const member: unknown = Reflect.get(object, name);
    return [name, typeof member === 'function' ? guard(member as () => unknown) : member];
  });
  return Object.fromEntries(members) as T;
}

// A reader or a type may be an instance of a class, whose methods are inherited.
function memberNames(object: object | null): string[] {
  if (object === null || object === Object.prototype) return [];
  const names = Object.getOwnPropertyNames(object).filter((name) => name !== 'constructor');
  return [...names, ...memberNames(Object.getPrototypeOf(object) as object | null)];
}
