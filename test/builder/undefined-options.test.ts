import { fact, injection, llm, memory, retrieval, skill, steering } from 'heddle/builder';
import { expect, test } from 'vitest';
import { only } from './support.ts';

/** `unset` makes the named options, or leaves them out. */
const treeOf = (unset) =>
  only(
    llm({
      prompt: 'Hi.',
      gate: {
        after: [{ when: 'attempt > 1', then: 'fail', ...unset('reason') }],
        ...unset('before', 'fallback', 'maxAttempts', 'breaker'),
      },
      context: [
        steering('Be brief.', unset('id', 'slot', 'cache')),
        injection({ id: 'more', text: 'Be kind.', ...unset('when', 'after', 'tools', 'onDemand') }),
        skill('shop', { description: 'Prices.', body: 'Ask.', preload: true, ...unset('tools') }),
        fact('rate', 2, unset('description', 'when')),
        memory('chat', { kind: 'window', ...unset('turns', 'scope', 'slot') }),
        retrieval('policies', unset('topK', 'threshold', 'embeddingModel', 'query')),
      ],
    }),
  ).tree;

test('an option that is undefined is one left out', () => {
  const tree = treeOf((...names) => Object.fromEntries(names.map((name) => [name, undefined])));
  expect(tree).toBeDefined();
  expect(tree).toStrictEqual(treeOf(() => ({})));
});
