import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { constants, deflateRawSync, gzipSync } from 'node:zlib';
import { unzipSync, zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, onTestFinished, test } from 'vitest';
import { scriptedServer } from '../../src/testing.ts';
import { heddle } from '../support/cli.ts';
import { plan, skill, step } from '../support/fabric.ts';
import { projectRoot, tempFolder } from '../support/files.ts';
import { cliServer } from '../support/server.ts';

const MIB = 1 << 20;
const GIB = 1 << 30;
const MAX_RESIDENT_MIB = 256;

/** Buffers are outside the heap, so the process also says how much memory it ever held. */
const PEAK = `process.on('exit', () => require('node:fs').writeFileSync('peak', String(process.resourceUsage().maxRSS)));`;
const CAPPED = { NODE_OPTIONS: '--max-old-space-size=128 --require ./peak.cjs' };

const fabricWith = (limits) => ({
  'fabric.md': `---\nroot: analyst\nlimits: ${JSON.stringify(limits)}\n---\n`,
});
const folderOf = (files = {}) => tempFolder({ 'peak.cjs': PEAK, ...fabricWith({}), ...files });

function expectLittleMemory(cwd) {
  expect(Number(readFileSync(join(cwd, 'peak'), 'utf8')) / 1024).toBeLessThan(MAX_RESIDENT_MIB);
}

/** Runs a command under the cap, and expects a problem of this type that holds all of `words`. */
async function expectRefusal(cwd, args, type, words, env = {}) {
  const { status, stdout, stderr } = await heddle([...args, '--json'], { cwd, env: { ...CAPPED, ...env } });
  expect([1, 2], stderr).toContain(status);
  for (const word of [`"${type}"`, ...words]) expect(stdout).toContain(word);
  expectLittleMemory(cwd);
}

async function expectAcceptedWith(limits, cwd, args, env = {}) {
  writeFileSync(join(cwd, 'fabric.md'), fabricWith(limits)['fabric.md']);
  const { status, stdout, stderr } = await heddle(args, { cwd, env });
  expect(status, stdout + stderr).toBe(0);
}

function sparse(name, size) {
  const cwd = folderOf({ [name]: '' });
  truncateSync(join(cwd, name), size);
  return cwd;
}

/** A zip of `files`, and of others that each really unpack to `mib` MiB of zeros. */
function zipWithLarge(names, mib, files = {}) {
  const block = deflateRawSync(Buffer.alloc(MIB), { finishFlush: constants.Z_FULL_FLUSH });
  const packed = Buffer.concat([...Array(mib).fill(block), deflateRawSync('')]);
  const large = Object.fromEntries(names.map((name) => [name, [packed, { level: 0 }]]));
  const zip = Buffer.from(zipSync({ ...files, ...large }));
  for (const name of names) {
    // A directory entry has its method at offset 10, its unpacked size at 24 and its name at 46 (APPNOTE 4.3.12).
    const entry = zip.lastIndexOf(name) - 46;
    zip.writeUInt16LE(8, entry + 10);
    zip.writeUInt32LE(mib * MIB, entry + 24);
  }
  return zip;
}

const INPUT_LIMIT = [String(GIB), 'limits.input_bytes'];

test('an input file', () =>
  expectRefusal(sparse('big.csv', GIB + 1), ['run', 'summary', 'big.csv'], 'limit_exceeded', INPUT_LIMIT));

test('a gzip file, whether or not its trailer tells the size', async () => {
  const parts = Buffer.concat(Array(1025).fill(gzipSync(Buffer.alloc(MIB, '1\n'))));
  const told = Buffer.from(parts);
  told.writeUInt32LE(GIB + MIB, told.length - 4);
  const cwd = folderOf({ 'parts.csv.gz': parts, 'told.csv.gz': told });
  for (const file of ['told.csv.gz', 'parts.csv.gz'])
    await expectRefusal(cwd, ['inspect', file], 'limit_exceeded', INPUT_LIMIT);
});

test('a workbook, by its parts or by its cells', async () => {
  const files = unzipSync(readFileSync(join(projectRoot, 'test/fixtures/tables/mac.xlsx')));
  // 16,384 columns of 9,001 rows take 1.18e9 bytes, though only the first and last hold anything.
  const header = '<c t="inlineStr"><is><t>x</t></is></c>'.repeat(16_384);
  const rows = Array.from({ length: 9000 }, () => '<row><c><v>1</v></c><c r="XFD"><v>1</v></c></row>').join(
    '',
  );
  const sheet = Buffer.from(`<worksheet><sheetData><row>${header}</row>${rows}</sheetData></worksheet>`);
  const cwd = folderOf({
    'parts.xlsx': zipWithLarge(['xl/sharedStrings.xml'], 1024, files),
    'cells.xlsx': zipSync({ ...files, 'xl/worksheets/sheet1.xml': sheet }),
  });
  for (const file of ['parts.xlsx', 'cells.xlsx'])
    await expectRefusal(cwd, ['inspect', file], 'limit_exceeded', INPUT_LIMIT);
});

test('a Parquet file of very many rows', () => {
  const file = Buffer.from(
    parquetWriteBuffer({ columnData: [{ name: 'x', data: [1, 2, 3], type: 'INT32' }] }),
  );
  const footerSize = file.readUInt32LE(file.length - 8);
  // In Thrift's compact form, num_rows = 3 is 16 06 and comes just before the list of row groups, 19.
  const at = file.indexOf(Buffer.from([0x16, 0x06, 0x19]), file.length - 8 - footerSize) + 1;
  const twoToThe30 = Buffer.from([0x80, 0x80, 0x80, 0x80, 0x08]);
  const vast = Buffer.concat([file.subarray(0, at), twoToThe30, file.subarray(at + 1)]);
  vast.writeUInt32LE(footerSize + 4, vast.length - 8);
  return expectRefusal(
    folderOf({ 'vast.parquet': vast }),
    ['inspect', 'vast.parquet'],
    'limit_exceeded',
    INPUT_LIMIT,
  );
});

test('a bundle, by its size or by that of its files', async () => {
  const cwd = sparse('big.zip', 3 * GIB);
  writeFileSync(join(cwd, 'small.zip'), zipWithLarge(['blobs/one', 'blobs/two'], 1024));
  for (const file of ['big.zip', 'small.zip'])
    await expectRefusal(cwd, ['verify', file], 'limit_exceeded', ['2000000000']);
});

const SUM = { expression: '1 + 1' };
const SPEC_LIMIT = [String(MIB), 'limits.spec_bytes'];
const agentWith = (yaml) => ({
  'agents/helper/AGENT.md': `---\nkind: llm\ndescription: Helps.\n${yaml}\n---\nHelps.\n`,
});

test('a spec file', async () => {
  const cwd = folderOf(
    skill('long', { kind: 'pipeline', steps: [step('sum', 'calc', SUM)] }, { body: 'x'.repeat(MIB) }),
  );
  await expectRefusal(cwd, ['lint'], 'limit_exceeded', SPEC_LIMIT);
  await expectAcceptedWith({ spec_bytes: 2 * MIB }, cwd, ['lint']);
});

test('YAML aliases, and YAML nesting', async () => {
  const levels = Array.from({ length: 12 }, (_, at) => `k${at + 1}: &k${at + 1} [${`*k${at}, `.repeat(9)}]`);
  await expectRefusal(
    folderOf(agentWith(['k0: &k0 x', ...levels].join('\n'))),
    ['lint'],
    'limit_exceeded',
    SPEC_LIMIT,
  );
  await expectRefusal(folderOf(agentWith(`k: ${'['.repeat(1e6)}`)), ['lint'], 'too_deep', ['100']);
});

test('the depth of JSON', async () => {
  const nested = (depth) => `${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`;
  const cwd = folderOf({ 'vast.json': nested(1e6), 'deep.json': nested(101) });
  await expectRefusal(cwd, ['inspect', 'vast.json'], 'limit_exceeded', ['100 deep', 'limits.json_depth']);
  await expectAcceptedWith({ json_depth: 101 }, cwd, ['inspect', 'deep.json']);
});

test('an expression', async () => {
  const cwd = folderOf();
  const args = ['run', 'calc', '--param', `expression=1 +${' '.repeat(3997)}1`];
  await expectRefusal(cwd, args, 'limit_exceeded', ['4000', 'limits.expression_chars']);
  await expectAcceptedWith({ expression_chars: 4001 }, cwd, args);
});

test('pipelines in pipelines', async () => {
  const inner = (level) => (level < 9 ? step('inner', `level_${level + 1}`) : step('sum', 'calc', SUM));
  const skills = Array.from({ length: 9 }, (_, at) =>
    skill(`level_${at + 1}`, { kind: 'pipeline', steps: [inner(at + 1)] }),
  );
  const cwd = folderOf(Object.assign({}, ...skills));
  await expectRefusal(cwd, ['run', 'level_1'], 'too_deep', ['8 deep', 'limits.pipeline_nesting']);
  await expectAcceptedWith({ pipeline_nesting: 9 }, cwd, ['run', 'level_1']);
});

test("a model's plan", async () => {
  const long = plan(...Array.from({ length: 51 }, (_, at) => step(`s${at}`, 'preview', { rows: 1 })));
  let isAllowed = false;
  const server = await scriptedServer(() => (isAllowed && server.calls.length > 1 ? 'Done.' : long));
  onTestFinished(() => server.close());
  const env = { HEDDLE_BASE_URL: server.url, HEDDLE_MODEL: 'scripted' };
  const cwd = folderOf({ 'sales.csv': 'x\n1\n2\n' });
  const args = ['ask', 'Do as you see fit.', 'sales.csv'];
  await expectRefusal(cwd, args, 'too_long', ['50 steps', 'limits.plan_steps'], env);
  [isAllowed, server.calls.length] = [true, 0];
  await expectAcceptedWith({ plan_steps: 51 }, cwd, args, env);
});

test('the rows out of a join', async () => {
  // 7,072 × 7,072 = 50,013,184.
  const cwd = folderOf({ 'a.csv': `k\n${'1\n'.repeat(7072)}`, 'b.csv': 'k\n1\n1\n' });
  const joining = (file) =>
    `run join --input left=${file} --input right=${file} --param by=k --param relation=many_to_many`.split(
      ' ',
    );
  await expectRefusal(cwd, joining('a.csv'), 'limit_exceeded', ['50013184', '50000000', 'limits.join_rows']);
  writeFileSync(join(cwd, 'fabric.md'), fabricWith({ join_rows: 3 })['fabric.md']);
  await expectRefusal(cwd, joining('b.csv'), 'limit_exceeded', ['4 rows', 'limits.join_rows']);
});

/** Sends so many MiB with no declared length, and gives the reply as soon as it comes. */
function upload(url, mib, headers = {}) {
  return new Promise((resolve, reject) => {
    const sending = request(
      `${url}/inputs?name=a.csv`,
      { method: 'POST', headers, agent: new Agent({ keepAlive: true }) },
      (response) =>
        text(response)
          .then((body) => resolve(`${response.statusCode} ${body}`), reject)
          .finally(() => sending.destroy()),
    );
    const chunk = Buffer.alloc(MIB, '1\n');
    for (let sent = 0; sent < mib; sent++) sending.write(chunk);
    sending.on('error', reject).end();
  });
}

test('an HTTP body, whether or not it declares its length', async () => {
  const server = await cliServer([], { cwd: folderOf(), env: CAPPED });
  const refusal = /^413 .*104857600 bytes.*--max-upload/;
  expect(await upload(server.url, 0, { 'content-length': 100 * MIB + 1 })).toMatch(refusal);
  expect(await upload(server.url, 101)).toMatch(refusal);
  server.child.kill('SIGTERM');
  await server.finished;
  expectLittleMemory(server.cwd);

  const roomy = await cliServer(['--max-upload', '101MiB'], { cwd: folderOf() });
  expect(await upload(roomy.url, 101)).toMatch(/^201 /);
});
