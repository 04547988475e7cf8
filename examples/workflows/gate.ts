import { llm, workflow, z } from 'heddle/builder';

export default workflow({ name: 'manual-digest', payload: z.object({ manual: z.string() }) })
  .step(
    'digest',
    llm({
      system: 'Give the one thing in this manual that a first-time user must know.',
      model: 'local-writer',
      gate: {
        fallback: ['local-fast'],
        before: [{ when: 'request_tokens > 20000', then: 'fail', reason: 'Send one chapter at a time.' }],
        after: [
          { when: ({ reply }) => reply?.finish_reason === 'length', then: 'retry', reason: 'cut off' },
          { when: ({ error }) => error?.status === 429, then: 'fallback', reason: 'busy' },
        ],
        breaker: { failures: 3, cooldownMs: 30_000 },
      },
    }),
  )
  .build();
