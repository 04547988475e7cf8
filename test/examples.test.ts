import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openMemory } from 'heddle/builder';
import { scriptedModel } from 'heddle/testing';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { demos } from '../examples/demos.ts';
import { openRecord } from '../src/audit/record/open.ts';
import { verifyRecord } from '../src/audit/verify/verify.ts';
import { fabricOf } from '../src/fabric/fabric.ts';
import { openWorkspace } from '../src/fabric/workspace.ts';
import { projectRoot, tempFolder } from './support/files.ts';

const root = join(projectRoot, 'examples');
const examples = ['workflows', 'patterns', 'context'].flatMap((folder) =>
  readdirSync(join(root, folder))
    .filter((file) => /^[\w-]+\.ts$/.test(file) && file !== 'scripted.ts')
    .map((file) => `${folder}/${file.slice(0, -3)}`),
);

const shown = ({ messages }) => messages.map(({ content }) => content).join('\n');
const asked = ({ messages }) => messages.at(-1).content;
const claims = ({ answer }) => answer.claims.map(({ value, basis }) => [value, basis]);
const undone = ({ steps }) => steps.filter(({ status }) => status === 'rolled_back').map(({ id }) => id);

const STATUSES = {
  'workflows/workflow-errors': ['failed', 'partial', 'failed'],
  'workflows/pause': ['paused', 'paused', 'ok'],
};

const OUTCOMES = {
  'workflows/model-call'({ outputs, calls }) {
    expect(outputs).toEqual(['Post driver: sinks fence stakes without a mallet.']);
    expect(calls).toMatchObject([{ temperature: 0.3 }]);
    expect(asked(calls[0])).toContain('post driver');
  },
  'workflows/agent-with-tools'({ outputs, results }) {
    expect(outputs).toEqual(['Yes, we have 3 on the shelf.']);
    expect(claims(results[0])).toEqual([[3, 'quoted']]);
  },
  'workflows/data-agent'({ outputs, results }) {
    // Ladders: (2 + 9 + 4 + 6) / 4 = 5.25, and not the script's first guess of 5.5.
    expect(outputs).toEqual(['Ladders stay out for 5.25 days on average, over 4 loans.']);
    expect(claims(results[0])).toEqual([
      [5.25, 'computed'],
      [4, 'computed'],
    ]);
  },
  'workflows/sequence'({ outputs, calls }) {
    expect(JSON.parse(asked(calls[1]))).toEqual({
      note: 'The shears only fold the grass.',
      bench: 'grinding bench',
    });
    expect(outputs).toEqual(['Put a new edge on the shears.']);
  },
  'workflows/parallel'({ outputs, calls }) {
    expect(outputs).toEqual([{ accept: false, objections: ['It would block the aisle.'] }]);
    expect(calls).toHaveLength(3);
  },
  'workflows/gather'({ results, calls }) {
    expect(JSON.parse(asked(calls[0]))).toEqual({
      loans: ['hedge trimmer'],
      holds: ['tile cutter'],
      classes: null,
    });
    expect(results[0].warnings).toEqual([expect.stringContaining('calendar is offline')]);
  },
  'workflows/conditional'({ outputs, calls }) {
    expect(outputs[0]).toMatch(/^Unplug it/);
    expect(calls.map(shown)).toEqual([
      expect.stringContaining('renewed'),
      expect.stringContaining('Answer this'),
    ]);
  },
  'workflows/loop'({ outputs, calls }) {
    expect(calls.map(asked)).toEqual([expect.stringMatching(/^Please/), expect.stringMatching(/^Always/)]);
    expect(outputs).toEqual(['Unplug before changing the blade.']);
  },
  'workflows/routing'({ outputs, calls }) {
    expect(asked(calls[1])).toContain('ines has the ladder until Friday.');
    expect(asked(calls.at(-1))).toContain('The sander is booked in for Saturday.');
    expect(outputs.map(({ needsVisit }) => needsVisit)).toEqual([false, true]);
  },
  'workflows/induction'({ outputs, calls }) {
    expect(outputs).toMatchObject([
      { cleared: false, todo: ['supervised session'] },
      { cleared: true, todo: [] },
    ]);
    expect(asked(calls[1])).toBe('Invite tomas to book: supervised session.');
    expect(asked(calls[2])).toContain('Turned a bowl');
    expect(asked(calls[3])).toMatch(/^Tell ines/);
  },
  'workflows/step-errors'({ outputs, results }) {
    expect(outputs).toEqual([{ opened: 'B', texted: false }]);
    expect(results[0].warnings).toEqual([
      expect.stringMatching(/^text: the outcome of "send_text" is unknown/),
      expect.stringMatching(/^text failed.*out of time/),
    ]);
  },
  'workflows/workflow-errors'({ outputs, results, written }) {
    expect(written).toBe('Ran kit/undo.\nRan room/undo.\n');
    expect(results.map(undone)).toEqual([['room', 'kit'], [], []]);
    expect(outputs[1]).toEqual({ room: "Sunday's room reserved", kit: "Sunday's kit reserved" });
    for (const { errors } of results)
      expect(errors).toMatchObject([{ message: 'No tutor works on Sunday.' }]);
  },
  'workflows/session'({ outputs, calls }) {
    expect(shown(calls[1])).toContain('screw on battens');
    expect(shown(calls[2])).toContain('A hammer drill.');
    expect(outputs[1]).toEqual({ method: 'Sand the oak, then oil it.', kit: 'A sander.' });
  },
  'workflows/streaming'({ written }) {
    expect(written).toMatch(
      /^An apple press .* autumn\.\n\[story\] "An apple.*\nPressing news\n\[headline\]/,
    );
    expect(written).toMatch(/The run ended as ok.*\nModel calls: 2\n$/);
  },
  'workflows/gate'({ outputs, calls }) {
    expect(calls.map(({ model }) => model)).toEqual(['local-writer', 'local-writer', 'local-fast']);
    expect(outputs).toEqual(['Never run the washer dry.']);
  },
  'workflows/pause'({ outputs, results, calls }) {
    expect(results.flatMap(({ pending = [] }) => pending)).toMatchObject([
      { kind: 'question', text: 'A snapped spade handle. What is the fee, in euros?' },
      { kind: 'approval' },
    ]);
    expect(outputs[2]).toBe('Charged tomas 15 euros.');
    expect(calls).toHaveLength(1);
  },
  'patterns/reflexion'({ outputs, calls }) {
    expect(asked(calls[2])).toContain('Say what to wear.');
    expect(outputs).toMatchObject([{ draft: 'It throws sparks, so wear a visor.', done: true }]);
  },
  'patterns/tree-of-thoughts'({ outputs }) {
    expect(outputs).toEqual([{ thoughts: ['Soak it in oil.', 'Ease it back and forth.'], score: 2 }]);
  },
  'patterns/self-consistency'({ outputs }) {
    expect(outputs).toEqual([{ aisle: 'woodwork', votes: 3, tied: false }]);
  },
  'patterns/debate'({ outputs: [{ verdict, transcript }], calls }) {
    expect(transcript.map(({ round, speaker, text }) => `${round} ${speaker}: ${text}`)).toEqual([
      '1 proposer: Fees keep people away.',
      '1 opposer: Tools would stay out for months.',
      '2 proposer: Reminders bring tools back.',
      '2 opposer: Few have left over a fee.',
    ]);
    expect(JSON.parse(asked(calls.at(-1))).transcript).toEqual(transcript);
    expect(verdict.carried).toBe(true);
  },
  'patterns/map-reduce'({ outputs, calls }) {
    expect(JSON.parse(asked(calls.at(-1)))).toEqual(['Later hours', 'A wheelbarrow', 'Evening opening']);
    expect(outputs).toEqual(['Later hours and a wheelbarrow.']);
  },
  'patterns/swarm'({ outputs: [{ turns, next }] }) {
    expect(turns.map(({ agent }) => agent)).toEqual(['greeter', 'mechanic', 'treasurer']);
    expect(next).toBeNull();
  },
  'patterns/agents-as-tools'({ outputs, calls }) {
    expect(shown(calls[1])).toContain('You are a plumber.');
    expect(shown(calls.at(-1))).toMatch(/A pipe cutter\..*A diamond bit\./s);
    expect(outputs).toEqual(['Borrow a pipe cutter and a diamond bit.']);
  },
  'context/injections'({ outputs, calls }) {
    expect(shown(calls[0])).toMatch(/as a neighbour.*wear goggles/s);
    expect(calls.map((call) => shown(call).includes('how long the loan lasts'))).toEqual([false, true]);
    expect(outputs).toEqual(['It is yours for 7 days. Do wear goggles.']);
  },
  'context/skills'({ calls }) {
    const opened = ['read_skill', 'find_loan', 'create_loan', 'extend_loan', 'cancel_loan'];
    expect(calls.map(({ tools }) => tools.map(({ name }) => name))).toEqual([['read_skill'], opened, opened]);
    expect(asked(calls[2])).toMatch(/"done": ?true/);
  },
  'context/memory'({ calls }) {
    expect(calls.map((call) => shown(call).includes('no mains power'))).toEqual([true, true, false]);
  },
  'context/retrieval'({ outputs, calls }) {
    expect(outputs).toEqual(['It is 60 euros, says "deposits".']);
    expect(shown(calls[0])).not.toMatch(/mud|Wednesday/);
  },
};

const place = { cwd: tempFolder({}, afterAll), env: {} };
let workspace, fabric;
beforeAll(async () => {
  const modules = await Promise.all(examples.map((name) => import(join(root, `${name}.ts`))));
  const workflows = modules.flatMap(Object.values).filter((value) => 'tree' in value);
  // One workspace also serves every verification, since `openRun` would load the catalogue for each.
  workspace = await openWorkspace({ ...place, workflows });
  fabric = fabricOf(workspace);
});

test('each example has a demo, an outcome and a row in the table', () => {
  const readme = readFileSync(join(root, 'README.md'), 'utf8');
  const rows = readme.matchAll(/^\| \[(\S+)\]\(\1\.ts\) \|.+\| `heddle run examples\/\1\.ts .+` \|$/gm);
  for (const names of [demos.keys(), Object.keys(OUTCOMES), Array.from(rows, ([, name]) => name)])
    expect([...names].sort()).toEqual(examples.toSorted());
});

test.each(examples)('%s does what it says, and verifies', async (name) => {
  const { replies, play } = demos.get(name);
  const model = scriptedModel(replies);
  let written = '';
  const results = await play({
    fabric,
    memory: openMemory(place),
    model,
    write: (text) => (written += text),
  });

  expect(results.map(({ status }) => status)).toEqual(STATUSES[name] ?? results.map(() => 'ok'));
  expect(model.unusedReplies).toEqual([]);
  OUTCOMES[name]({ results, outputs: results.map(({ output }) => output), calls: model.calls, written });

  for (const id of new Set(results.map(({ run_id }) => run_id))) {
    const record = openRecord(id, { home: workspace.home, cwd: place.cwd });
    expect(await verifyRecord(record, workspace)).toMatchObject({ status: 'verified', problem: null });
  }
});
