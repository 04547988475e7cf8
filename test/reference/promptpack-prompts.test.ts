import { readFileSync } from 'node:fs';
import { afterAll, expect, it } from 'vitest';
import { agentCards } from '../../src/formats/promptpack/agents/cards.ts';
import { call, checked, packBench, refusals, systemOf, toolsIn } from '../support/pack-prompts.ts';
import { sharedPath } from '../support/shared.ts';

const published = (name) =>
  JSON.parse(readFileSync(sharedPath('examples/promptpack/spec', `${name}.json`), 'utf8'));
const toolsFor = ({ tools }) =>
  Object.fromEntries(Object.keys(tools).map((key) => [key, () => ({ ok: true })]));

const { lower, run } = await packBench(
  { 'skills/compliance/SKILL.md': '---\nname: compliance\ndescription: Rules.\n---\nKeep records.\n' },
  afterAll,
);

it('research-crew delegates there and back, each member with its own settings', async () => {
  const pack = published('research-crew');
  expect(refusals(() => lower(pack))).toEqual([
    'unbound_tool at tools.web_search',
    'unbound_tool at tools.academic_search',
  ]);
  const program = lower(pack, { tools: toolsFor(pack) });
  const script = [
    call('writer', { query: 'Write.' }),
    call('researcher', { query: 'More.' }),
    'Facts.',
    'Text.',
    'Done.',
  ];
  const { status, requests } = await run(program, script, {
    variables: { topic: 'tides', output_format: 'report' },
  });
  expect(status).toBe('ok');
  expect(requests.map(({ temperature }) => temperature)).toEqual([0.5, 0.6, 0.5, 0.6, 0.5]);
  expect(toolsIn(requests[0])).toEqual(pack.prompts.researcher.tools);
  expect(systemOf(requests[0])).toContain('tides');
  expect(systemOf(requests[0])).toContain(pack.fragments.quality_standards);
  const cards = agentCards(checked(pack), 'https://example.com/');
  expect(cards.fact_checker.defaultOutputModes).toEqual(['application/json']);
});

it('image-analyzer takes five images and no more', async () => {
  const program = lower(published('image-analyzer'));
  const media = [...'abcdef'].map((name) => ({
    name,
    file: `${name}.png`,
    mime_type: 'image/png',
    bytes: 3,
    data: 'AAAA',
  }));
  expect(refusals(() => program.admit({ media }))).toEqual(['media_count at media']);
  const [request] = (await run(program, ['Black.'], { media: media.slice(1) })).requests;
  expect([request.messages[1].attachments.length, request.max_tokens]).toEqual([5, 1000]);
});

it('skill-enhanced-support preloads its rules, and warns of the skills that are not there', async () => {
  const program = lower(published('skill-enhanced-support'), { entry: 'prompt:triage' });
  const { requests } = await run(program, ['billing'], { variables: { company: 'Acme' } });
  expect(JSON.stringify(requests[0].messages)).toContain('Keep records.');
  expect(requests[0].tools[0].description).toContain('escalation-protocol');
  expect(program.warnings).toHaveLength(2);
});
