import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  findOutput,
  namedOutputs,
  resultOutputs,
  valuesOf,
  type Output,
} from '../../audit/outputs/outputs.ts';
import type { RunResult } from '../../core/contracts/run.ts';
import { FabricError, messageOf } from '../../core/errors/fabric-error.ts';
import { count } from '../../core/grounding/count.ts';
import { own } from '../../core/values/json.ts';
import { usageError } from '../arguments/usage-error.ts';
import { recordNamed } from '../record.ts';
import { refuseToOverwrite, REPORT, writersOf, type Destination, type OutRequest } from './destinations.ts';

type Types = OutRequest['workspace']['code']['types'];

/** A file to write. It has no output if it is the report. */
interface Job {
  path: string;
  extension: string;
  output?: Output;
}

/** Writes what `--out` asks for, and says what it wrote. If any choice is unclear, it writes nothing. */
export async function writeOut(
  result: RunResult,
  { workspace, destinations, sources }: OutRequest,
  say: (line: string) => void,
): Promise<void> {
  const { types } = workspace.code;
  const hasResults = result.status === 'ok' || result.status === 'partial';
  const jobs = destinations.flatMap((destination): Job[] => {
    if (destination.extension === REPORT && destination.name === undefined) return [destination];
    return hasResults ? jobsOf(destination, result, types) : [];
  });
  for (const { path } of jobs) refuseToOverwrite(path, sources, result.inputs);
  if (jobs.length === 0) return;

  const run = recordNamed(result.run_id);
  const valueOf = valuesOf(run, workspace.code);
  for (const { path, extension, output } of jobs) {
    if (output) {
      const write = writersFor(output, types)[extension]!;
      save(path, await write(await valueOf(output)));
      const { rows } = output.record;
      say(`Wrote ${path}: ${output.name}${rows === undefined ? '' : `, ${count(rows, 'row')}`}.`);
    } else {
      const { reportOf } = await import('../../audit/report/document.ts');
      save(path, await reportOf(run));
      say(`Wrote ${path}: the report.`);
    }
  }
}

function writersFor({ record: { type } }: Output, types: Types): ReturnType<typeof writersOf> {
  return writersOf(type, own(types, type));
}

function jobsOf({ path, extension, name }: Destination, result: RunResult, types: Types): Job[] {
  const extensionsOf = (output: Output): string[] => Object.keys(writersFor(output, types));
  const fits = (output: Output): boolean =>
    extensionsOf(output).some((one) => one === extension || !extension);
  const groups =
    name === undefined ? [namedOutputs(result), resultOutputs(result)] : [[findOutput(result, name)]];
  const outputs = groups.map((group) => group.filter(fits)).find((group) => group.length > 0);
  if (!outputs) throw nothingToWrite(path, groups.flat(), extensionsOf);
  if (!extension) return inFolder(path, distinct([...outputs, ...groups.flat().filter(fits)]), extensionsOf);

  // A table comes before a plain value that could also be JSON.
  const proper = outputs.filter(({ record }) => own(types, record.type)?.writers);
  const [output, ...others] = distinct(proper.length > 0 ? proper : outputs);
  if (others.length === 0) return [{ path, extension, output: output! }];
  const names = [output!, ...others].map((one) => one.name);
  throw usageError(
    'ambiguous_output',
    `Several outputs could go in ${path}: ${names.join(', ')}.`,
    `Choose one, or name a folder: heddle resume ${result.run_id} --out ${names[0]}=${path}`,
  );
}

function distinct(outputs: readonly Output[]): Output[] {
  const originOf = ({ record }: Output): string => JSON.stringify(record.from);
  return outputs.filter(
    (output, at) => outputs.findIndex((other) => originOf(other) === originOf(output)) === at,
  );
}

/** A model chooses the names, so they are made safe, and distinct even where case does not count. */
function inFolder(
  folder: string,
  outputs: readonly Output[],
  extensionsOf: (output: Output) => string[],
): Job[] {
  const taken = new Set<string>();
  return outputs.map((output) => {
    const extension = extensionsOf(output)[0]!;
    const stem = output.name.replace(/[^\p{L}\p{N}_-]+/gu, '_');
    let file = stem + extension;
    for (let copy = 2; taken.has(file.toLowerCase()); copy++) file = `${stem}_${copy}${extension}`;
    taken.add(file.toLowerCase());
    return { path: join(folder, file), extension, output };
  });
}

function nothingToWrite(
  path: string,
  outputs: readonly Output[],
  extensionsOf: (output: Output) => string[],
): FabricError {
  const offers = distinct(outputs).map((output) => `${output.name} (${extensionsOf(output).join(', ')})`);
  return FabricError.of('data', {
    type: 'no_output',
    msg: `The run has no table or other output that can go in ${path}, so nothing was written.`,
    hint:
      offers.length > 0
        ? `It has ${offers.join('; ')}.`
        : 'Its results are in --json, and in the report: --out FILE.html.',
  });
}

function save(path: string, content: Uint8Array | string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  } catch (error) {
    throw usageError('cannot_write', `${path} cannot be written: ${messageOf(error)}.`, 'Name another file.');
  }
}
