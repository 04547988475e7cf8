import { readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { parse } from 'yaml';
import { sharedPath } from '../support/shared.ts';

const read = (file) => readFileSync(sharedPath('examples/promptpack', file), 'utf8');

/** The 1.4.0 schema with the definitions that 1.5 adds. Like SOURCES.md, it leaves `format` unchecked. */
export const meetsSchema = new Ajv2020({ strict: false, validateFormats: false, allErrors: true }).compile(
  JSON.parse(read('schema/promptpack-1.5.0-derived.schema.json')),
);

/** The complete packs that SOURCES.md lists, each with the verdict that it records for that schema. */
export const EXAMPLES = [...read('SOURCES.md').matchAll(/^\| ((?!partial)\w+\/\S+) \|.*\| (.*) \|$/gm)].map(
  ([, file, verdict]) => ({
    file,
    path: sharedPath('examples/promptpack', file),
    value: parse(read(file)),
    valid: verdict === 'ok',
  }),
);
