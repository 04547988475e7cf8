import { branch, llm, workflow, z } from 'heddle/builder';

// The first case that holds is taken, so a report of smoke never waits on a model.
export default workflow({ name: 'inbox', payload: z.object({ message: z.string() }) })
  .step(
    'reply',
    branch(
      {
        danger: {
          when: (s) => /\b(smoke|sparks?|shock)\b/i.test(s.payload.message),
          then: () => 'Unplug it, leave it alone, and ring the workshop.',
        },
        renewal: {
          when: (s) => /\b(renew|longer)\b/i.test(s.payload.message),
          then: llm({ system: 'Tell this borrower that loans are renewed on the account page.' }),
        },
      },
      llm({ system: 'Answer this message to a tool library in a sentence.' }),
    ),
  )
  .build();
