import { dirname, resolve } from 'node:path';
import { readFields } from '../adapters/specs/fields.ts';
import { readSpecText } from '../adapters/specs/spec-text.ts';
import { parseYamlBlock } from '../adapters/specs/yaml-block.ts';
import { FabricError, under, type ErrorDetail } from '../core/errors/fabric-error.ts';
import { validate } from '../core/errors/validate.ts';
import { isObject, type Json, type JsonObject, type Key } from '../core/values/json.ts';
import { readInput } from '../fabric/inputs.ts';
import type { Workspace } from '../fabric/workspace.ts';
import {
  caseSchema,
  checkExpectation,
  suiteSchema,
  type Expectation,
  type WrittenInputs,
} from './suite-schema.ts';
import { findYamlTraps } from './yaml-traps.ts';

type Inputs = Map<string, { path: string; options: JsonObject }>;

export interface Case {
  id: string;
  question: string;
  inputs: Inputs;
  asOf: string | undefined;
  expect: Expectation;
}

export interface Suite {
  file: string;
  minScore: number;
  cases: Case[];
}

interface Reading {
  workspace: Workspace;
  folder: string;
  problems: ErrorDetail[];
}

/** Reads YAML, and so JSON too. Throws one `spec` error with every problem, before any model is paid. */
export function loadSuite(workspace: Workspace, path: string): Suite {
  const file = resolve(workspace.cwd, path);
  const { spec_bytes: maxBytes } = workspace.specs.spec.limits;
  const source = readSpecText(file, maxBytes);
  const block = parseYamlBlock(source, maxBytes);
  const reading: Reading = { workspace, folder: dirname(file), problems: [] };
  const suite = block.value === undefined ? undefined : readSuite(block.value, reading);
  const problems = [...(suite ? findYamlTraps(source) : block.problems), ...reading.problems]
    .map((problem) => ({ ...block.positionOf(problem.loc), ...problem, file: path }))
    .sort((a, b) => a.line - b.line);
  if (!suite || problems.length > 0) throw new FabricError('spec', 'The eval file has faults.', problems);
  return { file: path, ...suite };
}

function readSuite(written: Json, reading: Reading): Omit<Suite, 'file'> | undefined {
  if (!isObject(written)) {
    const msg = 'An eval file is a mapping with "version: 1" and a list of "cases".';
    reading.problems.push({ loc: [], type: 'dict_type', msg });
    return undefined;
  }
  const { fields, problems } = readFields(suiteSchema, written);
  // Another version's keys are not faults of their own.
  const wrongVersion = problems.filter(({ loc, type }) => loc[0] === 'version' && type === 'literal_error');
  reading.problems.push(...(wrongVersion.length > 0 ? wrongVersion : problems));
  if (wrongVersion.length > 0) return undefined;

  const defaults = { inputs: findInputs(fields.inputs ?? {}, [], reading), asOf: fields.as_of };
  const cases = (fields.cases ?? []).map((item, index) => readCase(item, index, defaults, reading));
  reading.problems.push(...checkIds(cases));
  return { minScore: fields.min_score ?? 1, cases: cases.filter((item) => item !== undefined) };
}

function readCase(
  written: unknown,
  index: number,
  defaults: Pick<Case, 'inputs' | 'asOf'>,
  reading: Reading,
): Case | undefined {
  const loc = ['cases', index];
  const { value, problems } = validate(caseSchema, written);
  reading.problems.push(...under(loc, value ? checkExpectation(value.expect) : problems));
  if (!value) return undefined;
  return {
    id: value.id ?? `case-${index + 1}`,
    question: value.question,
    inputs: value.inputs ? findInputs(value.inputs, loc, reading) : defaults.inputs,
    asOf: value.as_of ?? defaults.asOf,
    expect: value.expect,
  };
}

function findInputs(written: WrittenInputs, loc: readonly Key[], reading: Reading): Inputs {
  const inputs: Inputs = new Map();
  for (const [name, given] of Object.entries(written)) {
    const { path, read = {} } = typeof given === 'string' ? { path: given } : given;
    inputs.set(name, { path: resolve(reading.folder, path), options: read });
    try {
      readInput({ ...reading.workspace, cwd: reading.folder }, path);
    } catch (error) {
      if (!FabricError.is(error)) throw error;
      reading.problems.push(...under([...loc, 'inputs', name], error.details));
    }
  }
  return inputs;
}

function* checkIds(cases: readonly (Case | undefined)[]): Iterable<ErrorDetail> {
  const seen = new Set<string>();
  for (const [index, item] of cases.entries()) {
    if (!item) continue;
    const msg = `Another case has the id ${JSON.stringify(item.id)}.`;
    if (seen.has(item.id)) yield { loc: ['cases', index, 'id'], type: 'duplicate_id', msg };
    seen.add(item.id);
  }
}
