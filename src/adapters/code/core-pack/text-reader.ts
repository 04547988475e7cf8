import type { Reader, ReadFile, Reading } from '../../../core/contracts/pack.ts';
import { FabricError } from '../../../core/errors/fabric-error.ts';
import { suggest } from '../../../core/errors/suggest.ts';

type TextReading = Reading & { value: string };

const BYTE_ORDER_MARKS = [
  { encoding: 'utf-32le', bytes: [0xff, 0xfe, 0, 0] },
  { encoding: 'utf-32be', bytes: [0, 0, 0xfe, 0xff] },
  { encoding: 'utf-16le', bytes: [0xff, 0xfe] },
  { encoding: 'utf-16be', bytes: [0xfe, 0xff] },
];

const SET_ENCODING = 'Name its encoding with the read option "encoding".';

export const textReader: Reader = { extensions: ['.txt', '.md'], read: readText };

export async function readText(file: ReadFile): Promise<TextReading> {
  const reading = await decodeFile(file);
  if (reading.value.includes('\0')) {
    const msg = 'The file holds NUL characters, so it is not text, or is UTF-16 without a byte-order mark.';
    throw FabricError.of('data', { type: 'not_text', msg, hint: SET_ENCODING, file: file.name });
  }
  // A text then has the same length and hash whichever system saved it.
  return { ...reading, value: reading.value.replace(/\r\n?/g, '\n') };
}

async function decodeFile(file: ReadFile): Promise<TextReading> {
  const marked = BYTE_ORDER_MARKS.find(({ bytes }) => bytes.every((byte, at) => file.bytes[at] === byte));
  const known = encodingOption(file) ?? marked?.encoding;
  if (known) return decode(file, known);
  try {
    const value = new TextDecoder('utf-8', { fatal: true }).decode(file.bytes);
    return { type: 'text', value, settings: { encoding: 'utf-8' } };
  } catch {
    const guess = `${file.name} is not UTF-8, so it was read as Windows-1252. ${SET_ENCODING}`;
    return { ...(await decode(file, 'windows-1252')), warnings: [guess] };
  }
}

function encodingOption({ name, options }: ReadFile): string | undefined {
  const details = Object.keys(options)
    .filter((key) => key !== 'encoding')
    .map((key) => ({
      loc: [key],
      type: 'unknown_option',
      msg: `There is no read option "${key}" for this file.`,
      hint: suggest(key, ['encoding']),
      file: name,
    }));
  if (details.length > 0)
    throw new FabricError('usage', `${name} can't be read with these options.`, details);
  return options.encoding == null ? undefined : String(options.encoding);
}

// Node 20's own decoder reads Windows-1252 as Latin-1.
async function decode({ name, bytes }: ReadFile, encoding: string): Promise<TextReading> {
  const { default: iconv } = await import('iconv-lite');
  const msg = `There is no encoding "${encoding}".`;
  if (!iconv.encodingExists(encoding)) {
    const hint = 'Try "utf-8", "utf-16le" or "windows-1252".';
    throw FabricError.of('usage', { loc: ['encoding'], type: 'value_error', msg, hint, file: name });
  }
  const value = iconv.decode(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), encoding);
  const warnings = value.includes('\uFFFD') ? [`Some of ${name} could not be read as ${encoding}.`] : [];
  return { type: 'text', value, settings: { encoding }, warnings };
}
