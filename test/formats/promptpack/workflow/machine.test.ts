import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fire, set, turn, workflowRunner } from '../../../support/pack-workflows.ts';

const runner = await workflowRunner();
const NAMES = ['a', 'b c', 'limit', 'constructor'];
const name = fc.constantFrom(...NAMES);
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 3 });

const state = fc.record({
  on_event: fc.record({ x: name, y: name }),
  orchestration: fc.constantFrom('internal', 'internal', 'external', 'hybrid'),
  terminal: fc.constantFrom(false, false, false, false, true),
  max_visits: maybe(fc.integer({ min: 1, max: 2 })),
  on_max_visits: maybe(name),
});
const move = fc.record({
  event: fc.constantFrom('x', 'y'),
  isCallers: fc.boolean(),
  writes: fc.array(fc.tuple(fc.constantFrom('log', 'last'), fc.constantFrom('p', 'q')), { maxLength: 2 }),
});

/** The format's rules, with nothing of the lowering. `moves` has one for each visit that the budget allows. */
function plainMachine(states, moves) {
  const [entered, artifacts, transitions] = [['a'], {}, []];
  const isFull = (one) =>
    entered.filter((past) => past === one).length >= (states[one].max_visits ?? Infinity);
  for (const { event, writes } of moves) {
    const from = entered.at(-1);
    const ended = (status) => ({ status, output: { state: from, artifacts, transitions } });
    for (const [key, value] of writes) artifacts[key] = (key === 'log' ? (artifacts.log ?? '') : '') + value;
    if (states[from].terminal) return ended('ok');
    let to = states[from].on_event[event];
    if (isFull(to)) to = states[to].on_max_visits;
    if (entered.length === moves.length || to === undefined || isFull(to)) return ended('partial');
    entered.push(to);
    transitions.push({ from, event, to, artifacts: { ...artifacts } });
  }
}

test('a lowered workflow does what a plain state machine does', async () => {
  const cases = [fc.tuple(state, state, state, state), fc.array(move, { minLength: 2, maxLength: 7 })];
  const property = fc.asyncProperty(...cases, async (drawn, moves) => {
    const states = Object.fromEntries(NAMES.map((key, index) => [key, drawn[index]]));
    states.a.artifacts = { log: { type: 'text/plain', mode: 'append' }, last: { type: 'text/plain' } };
    const expected = plainMachine(states, moves);
    const visited = ['a', ...expected.output.transitions.map(({ to }) => to)];
    const answers = [];
    const script = visited.flatMap((key, index) => {
      const { event, isCallers, writes } = moves[index];
      const { terminal, orchestration } = states[key];
      const sets = writes.map(([artifact, value]) => set(artifact, value));
      const waits = orchestration === 'external' || (orchestration === 'hybrid' && isCallers);
      if (!terminal && !waits) return [turn('', ...sets, fire(event))];
      if (!terminal) answers.push(event);
      return [...(sets.length > 0 ? [turn('', ...sets)] : []), 'Said.'];
    });

    const run = await runner.start(states, script, { budget: { max_total_visits: moves.length } });
    for (const answer of answers) await run.answer(answer);
    expect(run.result).toMatchObject(expected);
    expect(run.result.output.artifacts).toEqual(expected.output.artifacts);
    expect(run.model.unusedReplies).toEqual([]);
  });
  await fc.assert(property, { seed: 8, numRuns: 20 });
}, 60_000);
