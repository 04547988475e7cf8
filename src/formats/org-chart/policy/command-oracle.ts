import { realpath, stat } from 'node:fs/promises';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { RE2JS } from 're2js';
import type { ToolFunction } from '../../../core/contracts/program.ts';
import { messageOf } from '../../../core/errors/fabric-error.ts';
import { valueAt, type Json } from '../../../core/values/json.ts';
import { keysOf, pathsIn, wholePath } from '../references.ts';
import type { Oracle } from '../schema.ts';
import type { Signal } from './policy.ts';
import { runCommand, type Ended } from './run-command.ts';

const DEFAULT_TIMEOUT_MS = 120_000;
/** A longer timer overflows, and fires at once. */
const MAX_TIMEOUT_MS = 2_147_483_647;
const SHOWN_CHARACTERS = 2000;

/** The command is the chart's own text. A call supplies only the values that its `cwd` refers to. */
export function commandOracle(oracle: Oracle, dir: string): ToolFunction {
  const command = oracle.run!;
  const timeoutMs = Math.min(oracle.timeoutMs ?? DEFAULT_TIMEOUT_MS, MAX_TIMEOUT_MS);
  return async (values, { signal }): Promise<Signal> => {
    const label = { source: 'command', by: command };
    try {
      const cwd = await folderFor(oracle.cwd ?? '.', values, dir);
      return { ...label, ...scoreOf(await runCommand(command, { cwd, timeoutMs, signal }), oracle) };
    } catch (error) {
      signal.throwIfAborted();
      return { ...label, score: null, detail: `It could not be run. ${messageOf(error)}` };
    }
  };
}

/** The paths that a `cwd` refers to, such as `input.root`. */
export function referencesOfFolder(cwd = ''): string[] {
  return [...pathsIn(cwd)].map(({ path }) => path);
}

/** The author and the caller may name any folder. A step's result is a model's word, and stays under `dir`. */
async function folderFor(template: string, values: Json, dir: string): Promise<string> {
  const fill = (path: string): string => {
    const value = valueAt(values, [path]);
    const text = typeof value === 'string' || typeof value === 'number' ? String(value) : '';
    if (text === '') throw new Error(`Its cwd needs ${path}, which holds no text.`);
    if (text.split(/[\\/]/).includes('..')) throw new Error(`Its cwd takes ".." from ${path}.`);
    return text;
  };
  const whole = wholePath(template);
  const filled = whole ? fill(whole) : template.replace(/\$\{([^{}]*)\}/g, (_, path: string) => fill(path));
  const folder = await realpath(resolve(dir, filled)).catch(() => undefined);
  if (!folder || !(await stat(folder)).isDirectory()) throw new Error(`There is no folder "${filled}".`);
  if (referencesOfFolder(template).every((path) => keysOf(path)[0] === 'input')) return folder;
  const way = relative(await realpath(dir), folder);
  if (isAbsolute(way) || way.split(sep)[0] === '..')
    throw new Error(`Its cwd comes from a step's result, and "${filled}" is outside the chart's folder.`);
  return folder;
}

function scoreOf({ status, timedOut, output }: Ended, oracle: Oracle): Pick<Signal, 'score' | 'detail'> {
  const { passConfidence = 1, failConfidence = 0, scorePattern } = oracle;
  const told = (what: string): string => `${what}\n${output.slice(-SHOWN_CHARACTERS)}`.trim();
  if (timedOut) return { score: failConfidence, detail: told('It ran out of time.') };
  const ending = status === null ? 'A signal ended it.' : `It exited with status ${status}.`;
  const counts = scorePattern === undefined ? undefined : countsIn(output, scorePattern);
  if (!counts) return { score: status === 0 ? passConfidence : failConfidence, detail: told(ending) };
  const [passed, failed] = counts;
  return {
    score: passed / (passed + failed),
    detail: told(`${passed} passed and ${failed} failed. ${ending}`),
  };
}

function countsIn(output: string, pattern: string): [passed: number, failed: number] | undefined {
  const matcher = RE2JS.compile(pattern).matcher(output);
  if (matcher.groupCount() < 2 || !matcher.find()) return undefined;
  const [passed = NaN, failed = NaN] = [1, 2].map((group) =>
    Number(/^\d{1,15}$/.exec(matcher.group(group) ?? '')?.[0]),
  );
  return passed + failed > 0 ? [passed, failed] : undefined;
}
