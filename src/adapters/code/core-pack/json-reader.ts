import type { Reader, ReadFile, Reading } from '../../../core/contracts/pack.ts';
import { FabricError } from '../../../core/errors/fabric-error.ts';
import { isLongNumber } from '../../../core/values/json-or-text.ts';
import type { Json } from '../../../core/values/json.ts';
import { readText } from './text-reader.ts';

const MAX_WARNINGS = 5;
const MAX_QUOTED_CHARS = 30;

export const jsonReader: Reader = { extensions: ['.json'], read: readJson };

export async function readJson(file: ReadFile): Promise<Reading> {
  const text = await readText(file);
  const doubts = await inspect(text.value, file);
  const value = JSON.parse(text.value) as Json;
  const more = doubts.length > MAX_WARNINGS ? [`${file.name} has ${doubts.length} such places in all.`] : [];
  const warnings = [...(text.warnings ?? []), ...doubts.slice(0, MAX_WARNINGS), ...more];
  return { ...text, type: typeOf(value, file.name), value, warnings };
}

function typeOf(value: Json, file: string): string {
  if (typeof value === 'string') return 'text';
  if (typeof value === 'number') return 'number';
  if (typeof value === 'object' && value !== null) return 'json';
  throw FabricError.of('data', { type: 'json_decode', msg: `The file holds only ${value}.`, file, line: 1 });
}

/** `JSON.parse` gives no line for a fault, and says nothing of what it drops or rounds. */
async function inspect(text: string, { name, limits }: ReadFile): Promise<string[]> {
  const { visit, printParseErrorCode } = await import('jsonc-parser');
  const doubts: string[] = [];
  const keysOfOpen: Set<string>[] = [];
  const refuse = (type: string, msg: string, line: number, column: number, hint?: string): never => {
    throw FabricError.of('data', { type, msg, hint, file: name, line: line + 1, column: column + 1 });
  };
  const open = (_offset: number, _length: number, line: number, column: number): void => {
    if (keysOfOpen.push(new Set()) <= limits.json_depth) return;
    const msg = `The JSON is nested more than ${limits.json_depth} deep.`;
    refuse('limit_exceeded', msg, line, column, 'Raise limits.json_depth in fabric.md.');
  };
  const close = (): void => void keysOfOpen.pop();
  visit(
    text,
    {
      onObjectBegin: open,
      onArrayBegin: open,
      onObjectEnd: close,
      onArrayEnd: close,
      onObjectProperty(key, _offset, _length, line) {
        const keys = keysOfOpen.at(-1)!;
        if (keys.has(key))
          doubts.push(
            `${name}:${line + 1}: the key ${JSON.stringify(key)} is repeated; the last one is used.`,
          );
        keys.add(key);
      },
      onLiteralValue(value: unknown, offset, length, line, column) {
        if (typeof value !== 'number') return;
        if (!Number.isFinite(value)) refuse('json_decode', 'This number is too large.', line, column);
        if (isLongNumber(text.slice(offset, offset + length)))
          doubts.push(
            `${name}:${line + 1}: a whole number was rounded; put it in quotes to keep its digits.`,
          );
      },
      onError(code, offset, length, line, column) {
        const fault = printParseErrorCode(code).replace(/(?<=.)[A-Z]/g, ' $&');
        const token = text.slice(offset, offset + Math.min(length, MAX_QUOTED_CHARS));
        const place = offset < text.length ? JSON.stringify(token) : 'the end of the file';
        refuse('json_decode', `This is not valid JSON: ${fault.toLowerCase()} at ${place}.`, line, column);
      },
    },
    { disallowComments: true },
  );
  return doubts;
}
