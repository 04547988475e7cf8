import { FabricError, suggest, type Json, type JsonObject } from 'heddle';
import { parseExactly } from './exact-json.ts';
import type { Cells } from './survey.ts';

/** A whole reply, with its records at `path`; or the list of records alone. */
export function cellsOfRecords(document: Json, path = ''): Cells {
  const records = Array.isArray(document) ? document : follow(document, path);
  if (!Array.isArray(records) || !records.every(isRecord)) {
    const hint = 'Set source.records_path to the keys that lead to the list, such as data.items.';
    throw notRecords('The records must be a list of objects.', hint);
  }
  const names = new Set(records.flatMap((record) => Object.keys(record)));
  const columns = [...names].map((name) => ({
    name,
    cells: records.map((record) => (Object.hasOwn(record, name) ? textOf(record[name]!) : '')),
  }));
  return { columns, reading: {}, warnings: [] };
}

/** JSON, or JSON Lines. */
export function parseDocument(text: string, file: string, path = ''): Json {
  try {
    const document = parseExactly(text);
    return !path && isLoneRecord(document, text, file) ? [document] : document;
  } catch {
    return text.split('\n').flatMap((line, index) => (line.trim() ? [parseLine(line, file, index + 1)] : []));
  }
}

/** JSON Lines with one record is JSON too. Unless its name says so, it must not look like a list's wrapping. */
function isLoneRecord(document: Json, text: string, file: string): boolean {
  if (!isRecord(document) || text.trim().includes('\n')) return false;
  return /\.(?:jsonl|ndjson)$/i.test(file) || !wrapsRecords(document);
}

function wrapsRecords(value: Json): boolean {
  if (Array.isArray(value)) return value.every(isRecord);
  return isRecord(value) && Object.values(value).some(wrapsRecords);
}

function parseLine(text: string, file: string, line: number): Json {
  try {
    return parseExactly(text);
  } catch {
    throw FabricError.of('data', {
      type: 'json_decode',
      file,
      line,
      msg: 'The file is neither JSON nor JSON Lines.',
    });
  }
}

function follow(document: Json, path: string): Json {
  return (path ? path.split('.') : []).reduce((value, key) => {
    if (isRecord(value) && Object.hasOwn(value, key)) return value[key]!;
    throw notRecords(
      `There is no key ${JSON.stringify(key)}.`,
      suggest(key, isRecord(value) ? Object.keys(value) : []),
    );
  }, document);
}

function notRecords(msg: string, hint: string | undefined): FabricError {
  return FabricError.of('data', {
    loc: ['params', 'source', 'records_path'],
    type: 'not_a_table',
    msg,
    hint,
  });
}

function isRecord(value: Json): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function textOf(value: Json): string {
  return typeof value === 'string' ? value.trim() : value === null ? '' : JSON.stringify(value);
}
