// Compiled by `npm run typecheck`, never run. A line after @ts-expect-error fails the check if it compiles.
import { loadFabric } from 'heddle';
import {
  agent,
  ask,
  branch,
  component,
  debate,
  each,
  fact,
  instruction,
  llm,
  loop,
  mapReduce,
  memory,
  parallel,
  reflexion,
  selfConsistency,
  sequence,
  steering,
  swarm,
  tool,
  treeOfThoughts,
  workflow,
  z,
} from 'heddle/builder';

type Same<A, B> = 0 extends 1 & B ? false : [A, B] extends [B, A] ? true : false;

/** `is<T>()(value)` compiles only if the value's type is exactly `T`. */
const is =
  <T>() =>
  <V>(value: V, ..._proof: Same<T, V> extends true ? [] : [never]): V =>
    value;

const getUser = tool({
  name: 'get_user',
  description: 'Finds a user.',
  input: z.object({ id: z.string() }),
  run: async ({ id }) => ({ id, age: 30, tags: ['a'] }),
});
const reusable = llm({ system: 'Be brief.' });

const start = workflow({ name: 'types', payload: z.object({ id: z.string(), n: z.number().default(1) }) })
  .step('user', getUser)
  .step(
    'kind',
    llm({ prompt: (s) => is<number>()(s.user.age), output: z.object({ label: z.enum(['a', 'b']) }) }),
  );

export const inferred = start
  .step('text', reusable)
  .step(
    'first',
    (s) => [is<string>()(s.input), is<'a' | 'b'>()(s.kind.label), is<number>()(s.payload.n)].length,
  )
  .step('maybe', () => ({ x: 1 }), { when: (s) => s.first > 1 })
  .step('tolerated', async () => 'x', { onError: 'continue' })
  .step('retried', (s) => is<string | number | { x: number }>()(s.input) && true, { retry: { attempts: 2 } })
  .step('sure', () => 1, { timeoutMs: 5, compensate: (s) => is<number>()(s.input) + s.sure })
  .step('nothing', () => {})
  .step(
    'again',
    getUser.with((s) => ({ id: s.user.id })),
    { compensate: getUser.with((s) => ({ id: s.input.id })) },
  )
  .step(
    'said',
    ask((s) => s.user.id, { answer: z.boolean() }),
  )
  .step('stats', component('summary', { params: (s) => ({ column: s.user.id }) }))
  .step('cited', agent({ tools: [getUser, component('summary')], cite: ['stats'], prompt: (s) => s.user.id }))
  .step('last', (s) => {
    is<{ x: number } | null>()(s.maybe);
    is<string | null>()(s.tolerated);
    is<number>()(s.sure);
    is<null>()(s.nothing);
    is<boolean>()(s.said);
    return is<string>()(s.cited);
  })
  .build();

export const nested = start
  .step(
    'deep',
    branch(
      {
        old: {
          when: (s) => s.user.age > 60,
          then: parallel({
            count: loop(
              (s) => s.user.age,
              (s) => is<number>()(s.input) + s.index + (is<number | null>()(s.previous) ?? 0),
              { max: 3, until: (s) => is<number>()(s.input) > 5 },
            ),
            tags: each(
              (s) => s.user.tags,
              sequence((steps) =>
                steps
                  .step('note', llm({ prompt: (s) => is<string>()(s.item) + s.kind.label }))
                  .step('size', (s) => is<string>()(s.note).length + s.index),
              ),
            ),
            text: llm({ prompt: (s) => is<'a' | 'b'>()(s.input.label) }),
          }),
        },
      },
      () => 'young',
    ),
  )
  .step(
    'open',
    loop(llm({ prompt: (s) => s.user.id, output: z.object({ p: z.number() }) }), {
      max: 2,
      until: (s) => s.input.p > 0.9,
    }),
  )
  .step('some', parallel({ a: () => 1, b: reusable }, { tolerant: true }))
  .step(
    'sum',
    each([1, 2], (s) => s.item * 2, {
      tolerant: true,
      merge: (s) => is<(number | null)[]>()(s.input).length,
    }),
  )
  .step(
    'told',
    parallel({ a: (s) => s.sum }, { merge: llm({ prompt: (s) => is<number>()(s.input.a) + s.sum }) }),
  )
  .step(
    'none',
    branch({ a: { when: 'sum.result > 1', then: () => 1 }, b: { when: (s) => s.sum > 0, then: reusable } }),
  )
  .step(
    'inner',
    inferred.with((s) => ({ id: s.told })),
  )
  .step('last', (s) => {
    is<string | { count: number; tags: number[]; text: string }>()(s.deep);
    is<{ a: number | null; b: string | null }>()(s.some);
    is<number | string | null>()(s.none);
    is<string>()(s.inner);
    return is<number>()(s.sum);
  })
  .build();

const tone = steering('Be kind.');

export const patterns = start
  .step(
    'guided',
    llm({
      context: [
        tone,
        fact('age', (s) => s.user.age),
        instruction('Slowly.', { when: (s) => s.user.age > 80 }),
      ],
      gate: { before: [{ when: (_, s) => s.user.age < 0, then: 'fail' }] },
      prompt: (s) => is<string>()(s.user.id),
    }),
  )
  .step(
    'poem',
    reflexion(
      llm({ prompt: (s) => is<string>()(s.input.task) }),
      (s) => ({ done: s.input.draft > '', feedback: '' }),
      { max: 2 },
    ),
  )
  .step(
    'vote',
    selfConsistency(llm({ output: z.object({ n: z.number() }) }), {
      samples: 3,
      key: (a) => is<number>()(a.n),
    }),
  )
  .step('line', treeOfThoughts(reusable, llm({ output: z.number() }), { depth: 2, breadth: 2 }))
  .step(
    'ruled',
    debate({ pro: reusable, con: (s) => s.input.task.thoughts.join() }, llm({ output: z.boolean() }), {
      rounds: 2,
    }),
  )
  .step(
    'total',
    mapReduce(
      (s) => s.user.tags,
      (s) => s.item.length,
      (s) => is<number[]>()(s.input).length,
    ),
  )
  .step(
    'team',
    swarm({ a: reusable, b: reusable }, (s) => (s.input.task > 1 ? 'b' : null), { max: 3 }),
  )
  .step(
    'wrapped',
    tool({
      name: 't',
      input: z.object({ q: z.string() }),
      step: llm({ prompt: (s) => is<string>()(s.input.q) }),
    }).with((s) => ({ q: s.team.text })),
  )
  .step('last', (s) => [
    is<number>()(s.vote.answer.n),
    is<boolean>()(s.ruled.verdict),
    is<number>()(s.total),
    is<string>()(s.wrapped),
  ]);

const add = tool({ name: 'add', input: z.object({ a: z.number() }), run: ({ a }) => ({ a: a + 1 }) });

export const chat = workflow({
  name: 'chat',
  payload: z.object({ id: z.string() }),
  conversation: (payload) => is<string>()(payload.id),
  context: [tone, memory('chat', { kind: 'window' }), fact('id', (s) => s.payload.id)],
});

export const readyMade = start
  .step(
    'users',
    each((s) => [s.user], getUser),
  )
  .step(
    'looped',
    loop((s) => ({ a: s.user.age }), add, { max: 2 }),
  )
  .step('merged', parallel({ a: (s) => s.looped.a }, { merge: add }))
  .step('undone', (s) => s.merged, { compensate: add })
  .step('last', (s) => [is<number>()(s.users[0]!.age), is<{ a: number }>()(s.undone)]);

// prettier-ignore
{
// @ts-expect-error The items are not what the tool takes.
start.step('x', each((s) => s.user.tags, getUser));
// @ts-expect-error Nor are the branches' results.
start.step('x', parallel({ a: (s) => s.user.id }, { merge: add }));
// @ts-expect-error Nor is the result that it should undo.
start.step('x', (s) => s.user.id, { compensate: add });
// @ts-expect-error The swarm has no such agent.
start.step('x', swarm({ a: reusable }, () => 'b', { max: 3 }));
// @ts-expect-error There is no such step.
start.step('x', (s) => s.missing.label);
// @ts-expect-error There is no such field.
start.step('x', (s) => s.kind.missing);
// @ts-expect-error A step cannot read itself.
start.step('x', llm({ prompt: (s) => s.x }));
// @ts-expect-error Nor inside three blocks.
start.step('x', parallel({ a: each([1], llm({ prompt: (s) => s.user.missing })) }));
// @ts-expect-error A branch does not see its sibling.
start.step('x', parallel({ a: () => 1, b: (s) => s.a }));
// @ts-expect-error There is no item outside `each`.
start.step('x', (s) => s.item);
// @ts-expect-error A step that may be skipped may be null.
start.step('x', () => ({ y: 1 }), { when: () => false }).step('z', (s) => s.x.y);
// @ts-expect-error The id is taken.
start.step('user', () => 1);
// @ts-expect-error The id is reserved.
start.step('payload', () => 1);
// @ts-expect-error The result before it is not what the tool takes.
start.step('x', getUser);
// @ts-expect-error Nor is this.
start.step('x', getUser.with((s) => ({ id: s.user.age })));
// @ts-expect-error A loop needs a bound.
start.step('x', loop(() => 1, {}));
// @ts-expect-error The step must give what the loop carries.
start.step('x', loop(0, () => 'text', { max: 2 }));
// @ts-expect-error There is no such step to cite.
start.step('x', llm({ cite: ['missing'] }));
// @ts-expect-error There is no such option.
start.step('x', () => 1, { retries: 2 });
}

const fabric = await loadFabric();
is<number>()((await fabric.run(nested, { payload: { id: 'a' } })).output!);
// @ts-expect-error The payload does not fit.
await fabric.run(nested, { payload: { id: 1 } });

const asked = workflow({ name: 'asked' }).step('ok', ask('Approve?'));
// @ts-expect-error A text is no condition.
asked.step('pay', () => 1, { when: (s) => s.ok });
// @ts-expect-error Nor is it in a branch.
asked.step('pay', branch({ yes: { when: (s) => s.ok, then: () => 1 } }));
