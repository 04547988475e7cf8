import { Buffer } from 'node:buffer';
import { unzipSync } from 'fflate';
import { FabricError } from 'heddle';
import { COMPOUND_FILE, latin1Head, type ReadFile } from '../formats.ts';
import { checkUnpackedSize, emptyFile } from '../refusals.ts';

/** A part of the archive by its path, unpacked when asked for. */
export type Parts = (path: string) => Uint8Array | undefined;

export const WORKBOOK = 'xl/workbook.xml';

const SAVE_AS = 'Open it in a spreadsheet, and save it as .xlsx or CSV.';

export function openArchive(file: ReadFile): Parts {
  const { name, bytes } = file;
  if (bytes.length === 0) throw emptyFile(name);
  if (latin1Head(bytes, COMPOUND_FILE.length) === COMPOUND_FILE) throw compoundFile(file);
  const paths = new Map<string, string>();
  let size = 0;
  // A part is never unpacked beyond the size that it declares.
  unzipSync(bytes, {
    filter(entry) {
      paths.set(entry.name.replaceAll('\\', '/').toLowerCase(), entry.name);
      size += entry.originalSize;
      return false;
    },
  });
  if (!paths.has(WORKBOOK)) throw otherArchive(name, paths);
  checkUnpackedSize(file, size);
  return (path) => {
    const wanted = paths.get(path.toLowerCase());
    return Object.values(unzipSync(bytes, { filter: (entry) => entry.name === wanted }))[0];
  };
}

function compoundFile({ name: file, bytes }: ReadFile): FabricError {
  const content = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (!content.includes('EncryptedPackage', 0, 'utf16le'))
    return unsupported(file, 'an old Excel workbook (.xls) or another old Office file', SAVE_AS);
  const hint = 'Open it in a spreadsheet, and save a copy without the password.';
  return FabricError.of('data', { type: 'encrypted_file', file, msg: 'The workbook is encrypted.', hint });
}

function otherArchive(file: string, paths: ReadonlyMap<string, string>): FabricError {
  if (paths.has('content.xml')) return unsupported(file, 'an OpenDocument file (.ods)', SAVE_AS);
  if (paths.has('xl/workbook.bin')) return unsupported(file, 'a binary Excel workbook (.xlsb)', SAVE_AS);
  if (paths.has('bundle.json')) {
    const hint =
      'Get its data with "heddle export BUNDLE --input data --out FILE", or check it with "heddle verify".';
    return unsupported(file, 'a bundle, the record of a run', hint);
  }
  return unsupported(file, 'a zip archive that holds no workbook', 'Unpack it, and give the table inside.');
}

function unsupported(file: string, what: string, hint: string): FabricError {
  return FabricError.of('data', { type: 'unsupported_format', file, msg: `The file is ${what}.`, hint });
}
