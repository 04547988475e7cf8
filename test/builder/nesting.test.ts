import fc from 'fast-check';
import { branch, each, loop, parallel, sequence, tool } from 'heddle/builder';
import { expect, test } from 'vitest';
import { testFabric } from '../support/fabric.ts';
import { boom, only } from './support.ts';

/** Any value as a small number that depends on all of it. */
const digest = (value) =>
  [...JSON.stringify(value)].reduce((sum, c) => (sum * 31 + c.charCodeAt(0)) % 997, 0);
const NAMES = ['payload', 'input', 'item', 'index', 'previous', 's0', 's1'];
const seen = (s) => digest(NAMES.map((name) => (name in s ? s[name] : 'absent')));
const isEven = (s) => digest(s.input) % 2 === 0;
const listOf = (s, length) => Array.from({ length }, (_, index) => digest(s.input) + index);
const hash = tool({ name: 'hash', run: digest });

const { shape } = fc.letrec((tie) => {
  const inner = tie('shape');
  const kind = (name, fields = {}) => fc.record({ kind: fc.constant(name), ...fields });
  const step = fc.record({ shape: inner, guarded: fc.boolean(), tolerant: fc.boolean() });
  return {
    shape: fc.oneof(
      { maxDepth: 3, depthSize: 'medium' },
      fc
        .constantFrom('read', 'read', 'read', 'read', 'tool', 'mapped', 'fail')
        .map((name) => ({ kind: name })),
      kind('sequence', { steps: fc.array(step, { minLength: 1, maxLength: 3 }) }),
      kind('parallel', { a: inner, b: inner, tolerant: fc.boolean(), merged: fc.boolean() }),
      kind('each', { length: fc.nat(2), body: inner, tolerant: fc.boolean() }),
      kind('branch', { yes: inner, no: fc.option(inner) }),
      kind('loop', { max: fc.integer({ min: 1, max: 3 }), body: inner, started: fc.boolean() }),
    ),
  };
});

const built = (node) =>
  ({
    read: () => seen,
    tool: () => hash,
    mapped: () => hash.with(seen),
    fail: () => boom,
    sequence: () =>
      sequence((start) =>
        node.steps.reduce(
          (steps, { shape, guarded, tolerant }, index) =>
            steps.step(`s${index}`, built(shape), {
              when: guarded ? isEven : undefined,
              onError: tolerant ? 'continue' : 'fail',
            }),
          start,
        ),
      ),
    parallel: () =>
      parallel(
        { a: built(node.a), b: built(node.b) },
        { tolerant: node.tolerant, merge: node.merged ? seen : undefined },
      ),
    each: () => each((s) => listOf(s, node.length), built(node.body), { tolerant: node.tolerant }),
    branch: () =>
      branch({ yes: { when: isEven, then: built(node.yes) } }, node.no ? built(node.no) : undefined),
    loop: () => loop(...(node.started ? [seen] : []), built(node.body), { max: node.max, until: isEven }),
  })[node.kind]();

function attempt(node, s, tolerant) {
  try {
    return interpret(node, s);
  } catch (error) {
    if (!tolerant) throw error;
    return undefined;
  }
}

/** What docs/workflows.md says, in plain calls. */
function interpret(node, s) {
  switch (node.kind) {
    case 'read':
      return seen(s);
    case 'tool':
      return digest(s.input);
    case 'mapped':
      return digest(seen(s));
    case 'fail':
      return boom();
    case 'sequence': {
      let [state, last] = [s, null];
      for (const [index, { shape, guarded, tolerant }] of node.steps.entries()) {
        const result = guarded && !isEven(state) ? undefined : attempt(shape, state, tolerant);
        state = { ...state, [`s${index}`]: result ?? null };
        if (result !== undefined) state.input = last = result;
      }
      return last;
    }
    case 'parallel': {
      const [a, b] = [node.a, node.b].map((part) => attempt(part, s, node.tolerant) ?? null);
      return node.merged ? seen({ ...s, input: { a, b } }) : { a, b };
    }
    case 'each':
      return listOf(s, node.length).map(
        (item, index) => attempt(node.body, { ...s, item, input: item, index }, node.tolerant) ?? null,
      );
    case 'branch':
      return isEven(s) ? interpret(node.yes, s) : node.no && interpret(node.no, s);
    case 'loop': {
      let [input, previous] = [node.started ? seen(s) : s.input, null];
      for (let index = 0; index < node.max; index++) {
        input = previous = interpret(node.body, { ...s, input, previous, index });
        if (isEven({ input })) break;
      }
      return input;
    }
  }
}

test('any nesting gives what a plain interpreter gives', async () => {
  const fabric = await testFabric();
  const property = fc.asyncProperty(shape, fc.nat(9), async (node, payload) => {
    const output = attempt(node, { payload, input: payload }, true);
    const run = await fabric.run(only(built(node)), { payload });
    expect([run.status, run.output]).toEqual([output === undefined ? 'failed' : 'ok', output]);
  });
  await fc.assert(property, { seed: 7, numRuns: 60 });
});
