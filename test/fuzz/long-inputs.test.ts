import { expect, test } from 'vitest';
import { formatOfContent } from '../../domains/table/readers/formats.ts';
import { textReader } from '../../src/adapters/models/stream.ts';
import { parseFrontmatter } from '../../src/adapters/specs/frontmatter.ts';
import { parseYamlBlock } from '../../src/adapters/specs/yaml-block.ts';
import { NumberWithholder } from '../../src/fabric/events/withhold-numbers.ts';

// Nothing here is timed. Each input is long enough that quadratic work would outlast the test's timeout.

test("a file's format is told from a head of nothing but delimiters or line ends", () => {
  for (const unit of [',', '\t', '|', '1,', ',\r'.padEnd(1 << 18, '\r')])
    expect(formatOfContent(Buffer.alloc(1 << 18, unit), 'records')).toBe('records');
  expect(formatOfContent(Buffer.from(`{"a":1}${'\n'.repeat(1 << 18)}`), 'jsonl')).toBe('jsonl');
});

test('a long event that comes in small pieces is passed on whole', () => {
  const content = 'x'.repeat(1 << 22);
  const stream = `data: ${JSON.stringify({ choices: [{ delta: { content } }] })}\r\n\r\n`;
  const heard = [];
  const read = textReader((text) => heard.push(text.length));
  for (let at = 0; at < stream.length; at += 32) read(stream.slice(at, at + 32));
  expect(heard).toEqual([content.length]);
});

test('a model that streams spaces without end still has its number withheld', () => {
  const withholder = new NumberWithholder();
  const pieces = ['It is', ...Array(20_000).fill(' '), '42.'];
  const shown = pieces.map((piece) => withholder.push(piece)).join('') + withholder.end();
  expect(shown.replace(/ +/g, ' ')).toBe('It is ….');
});

test('frontmatter may hold any number of blank lines', () => {
  expect(parseFrontmatter('a.md', `---${'\n'.repeat(300_000)}a: 1\n---\n`).data).toEqual({ a: 1 });
});

test('YAML may use an alias any number of times, within the size of a spec', () => {
  const text = `a: &a xy\nb: [${'*a,'.repeat(2000)}]`;
  expect(parseYamlBlock(text, 4000).value.b).toEqual(Array(2000).fill('xy'));
  expect(parseYamlBlock(text, 3999).problems).toMatchObject([{ type: 'limit_exceeded', line: 2 }]);
});

test('aliases cannot nest YAML deeper than brackets can', () => {
  const nested = (depth, inner) => '['.repeat(depth) + inner + ']'.repeat(depth);
  const problemsOf = (text) => parseYamlBlock(text).problems.map(({ type }) => type);
  expect([100, 101].map((depth) => problemsOf(nested(depth, '1')))).toEqual([[], ['too_deep']]);
  const aliased = (depth) => `a: &a ${nested(50, '1')}\nb: ${nested(depth, '*a')}`;
  expect([49, 50].map((depth) => problemsOf(aliased(depth)))).toEqual([[], ['too_deep']]);
});
