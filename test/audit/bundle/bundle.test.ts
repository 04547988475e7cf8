import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';
import { openRun } from 'heddle';
import { expect, test } from 'vitest';
import { reportOf } from '../../../src/audit/report/document.ts';
import { doubling, project, SALES, sha256 } from '../verify/records.ts';

async function exported() {
  const p = await project();
  const run = await p.askModel();
  const { file } = await (await openRun('last', p.at)).export('run.zip');
  const zip = readFileSync(file);
  const opening = (bytes) => () => {
    writeFileSync(file, bytes);
    return p.record('run.zip');
  };
  return { ...p, run, zip, files: unzipSync(zip), opening };
}

test('a bundle holds the journal, the data and the spec, and no code', async () => {
  const p = await project(doubling('return { result: { twice: params.x * 2 } }; /* CODE_MARK */'));
  const { run_id: id } = await p.fabric.run('double', { params: { x: 1 }, inputs: p.inputs });
  const { file, inputs } = await (await openRun(id, p.at)).export('out/run.zip');
  const files = unzipSync(readFileSync(file));
  const blobs = [p.record(id).journal.start.spec, sha256(SALES)].map((hash) => `blobs/${hash}`);
  expect(Object.keys(files)).toEqual(['bundle.json', `runs/${id}/journal.jsonl`, ...blobs]);
  expect(Buffer.concat(Object.values(files)).toString()).not.toContain('CODE_MARK');
  expect(inputs).toEqual(['sales.csv']);
});

test('a bundle of a bundle is the same file, and only a bundle is ever replaced', async () => {
  const { at, cwd, zip } = await exported();
  const run = await openRun('run.zip', at);
  expect(readFileSync((await run.export('run.zip')).file).equals(zip)).toBe(true);
  for (const name of ['sales.csv', '.', 'sales.csv/run.zip']) {
    await expect(run.export(name)).rejects.toMatchObject({ category: 'usage' });
  }
  expect(readFileSync(join(cwd, 'sales.csv'), 'utf8')).toBe(SALES);
});

test("any changed byte of a bundle's content is detected", async () => {
  const { files, opening } = await exported();
  const change = (name, at, mask) => {
    const bytes = files[name].slice();
    bytes[at % bytes.length] ^= mask;
    expect(opening(zipSync({ ...files, [name]: bytes }, { level: 0 }))).toThrow(
      expect.objectContaining({ category: 'journal' }),
    );
  };
  const names = fc.constantFrom(...Object.keys(files));
  fc.assert(fc.property(names, fc.noBias(fc.nat()), fc.integer({ min: 1, max: 255 }), change), {
    numRuns: 150,
  });
});

test('a changed byte of the zip itself is refused, or changes nothing that it holds', async () => {
  const { zip, run, opening } = await exported();
  const change = (at, mask) => {
    const bytes = Buffer.from(zip);
    bytes[at % bytes.length] ^= mask;
    let seen;
    try {
      seen = opening(bytes)().journal.head;
    } catch (error) {
      seen = error.category;
    }
    expect([run.head, 'journal', 'usage']).toContain(seen);
  };
  fc.assert(fc.property(fc.noBias(fc.nat()), fc.integer({ min: 1, max: 255 }), change));
});

test.each(['../escape', '/absolute', '__proto__/x', 'skills/double/compute.ts'])(
  'an entry named %s is refused, and not extracted',
  async (name) => {
    const { files, opening, cwd } = await exported();
    const before = readdirSync(cwd, { recursive: true });
    expect(opening(zipSync({ ...files, [name]: Buffer.from('x') }))).toThrow('has no place in a bundle');
    expect(readdirSync(cwd, { recursive: true })).toEqual(before);
  },
);

test('a bundle that is cut short says so', async () => {
  const { zip, opening } = await exported();
  for (const end of [50, zip.length >> 1, -10]) expect(opening(zip.subarray(0, end))).toThrow('cut short');
});

test('a bundle given as a plan or as data is named, with the command that takes it', async () => {
  const { fabric } = await exported();
  await expect(fabric.run('run.zip')).rejects.toMatchObject({
    details: [{ hint: expect.stringContaining('heddle save run.zip NAME') }],
  });
  const { errors } = await fabric.run('summary', { inputs: { data: 'run.zip' } });
  expect(errors[0].details[0].hint).toContain('heddle export BUNDLE --input data');
});

test('a lost file, a later format, a huge size and any other file each say so', async () => {
  const { files, opening } = await exported();
  const { [`blobs/${sha256(SALES)}`]: _, ...rest } = files;
  expect(opening(zipSync(rest))).toThrow('a file that it lists is missing');
  expect(opening(zipSync({ 'bundle.json': Buffer.from('{"format":2}') }))).toThrow('in format 2');
  expect(opening(SALES)).toThrow('not a bundle');
  const zip = Buffer.from(zipSync(files, { level: 0 }));
  // A central directory entry gives the unpacked size at offset 24 (APPNOTE 4.3.12).
  zip.writeUInt32LE(4e9, zip.lastIndexOf('PK\x01\x02') + 24);
  expect(opening(zip)).toThrow('unpacks to more than');
});

test("a bundle's report says to verify the bundle, as its reader has no run of that id", async () => {
  const { record, run } = await exported();
  expect(await reportOf(record('run.zip'))).toContain('heddle verify run.zip --head');
  expect(await reportOf(record('last'))).toContain(`heddle verify ${run.run_id} --head`);
});
