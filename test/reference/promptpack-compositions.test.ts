import { readFileSync } from 'node:fs';
import { scriptedReply } from 'heddle/testing';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { compositionRunner, packWith } from '../support/pack-compositions.ts';
import { sharedPath } from '../support/shared.ts';

const run = await compositionRunner({
  'packs/schemas/document.json':
    '{"type": "object", "required": ["text"], "properties": {"text": {"type": "string"}}}',
});
const DOCUMENT = { text: 'On looms' };
const call = (name, args) => scriptedReply({ tool_calls: [{ name, arguments: args }] });
const example = (path) => sharedPath('examples/promptpack', path);

describe('document-analysis', () => {
  const analyse = (classified) =>
    run(example('omnia/document-analysis.pack.json'), DOCUMENT, {
      tools: {
        doc_parse_structure: ({ content }) => ({ headings: [content] }),
        doc_section_lookup: ({ section }) => `All about ${section}`,
        ref_search: () => [],
      },
      replies: {
        'You receive': [call('workflow__transition', { event: 'proceed', context: 'A document.' })],
        Classify: classified,
        Extract: ['On looms'],
        Analyze: [call('doc_section_lookup', { section: 'warp' }), 'A study of warp.'],
        Produce: ['A short report.'],
      },
    });

  test('sends a paper to the agent', async () => {
    const { reply, calls, verified } = await analyse([
      'It is a paper.\n```json\n{"type": "research_paper"}\n```',
    ]);
    expect([reply, verified, calls.length]).toEqual(['A study of warp.', 'verified', 5]);
    expect(calls.at(-1).messages.at(-1).content).toContain('All about warp');
  });

  test('sends anything else to the summarizer, once a bare word has been repaired', async () => {
    const { reply, calls, verified } = await analyse(['report', { type: 'report' }]);
    expect([reply, verified, calls.length]).toEqual(['A short report.', 'verified', 5]);
    expect(calls.at(-1).messages.at(-1).content).toBe('On looms');
  });
});

describe('a snippet, given the rest of a pack', () => {
  const runSnippet = (name, replies, tools = {}) => {
    const snippet = parse(readFileSync(example(`partial/rfc0010-${name}.yaml`), 'utf8'));
    const evals = [{ id: 'analysis_quality', type: 'json_valid', trigger: 'every_turn' }];
    return run(packWith({ ...snippet, evals }, Object.keys(replies), Object.keys(tools)), DOCUMENT, {
      replies,
      tools,
    });
  };

  test('classify_document runs, and warns of the schema that is missing', async () => {
    const { result, reply, verified } = await runSnippet('classify_document', {
      doc_classifier: [{ type: 'memo' }],
    });
    expect([reply, verified]).toEqual([{ type: 'memo' }, 'verified']);
    expect(result.warnings.join()).toContain('no schema "schemas/document-type.json"');
  });

  test.each([
    ['research_paper', 'paper'],
    ['memo', 'general'],
  ])('analyze_document sends a %s to the %s extractor', async (type, by) => {
    const { reply, calls, verified } = await runSnippet('analyze_document', {
      doc_classifier: [{ type }],
      research_paper_extractor: [{ by: 'paper' }],
      general_doc_extractor: [{ by: 'general' }],
    });
    expect([reply, calls.length, verified]).toEqual([{ by }, 2, 'verified']);
  });

  test('deep_analyze hands what its four branches found to the agent', async () => {
    const replies = {
      title_extractor: ['Looms'],
      keyword_extractor: ['warp, weft'],
      doc_analyzer: [call('kb_lookup', {}), { summary: 'Weaving.' }],
    };
    const { reply, calls, verified } = await runSnippet('deep_analyze', replies, {
      'doc.parse_structure': ({ content }) => [content],
      'doc.extract_citations': () => [],
      'doc.section_lookup': () => '',
      'ref.search': () => [],
      'kb.lookup': () => 'A loom weaves.',
    });
    expect([reply, verified]).toEqual([{ summary: 'Weaving.' }, 'verified']);
    const found = { title: 'Looms', keywords: 'warp, weft', structure: ['On looms'], citations: [] };
    expect(JSON.parse(calls[2].messages[1].content)).toEqual(found);
    expect(calls[3].messages.at(-1).content).toContain('A loom weaves.');
  });
});
