import { llm, memory, workflow, z } from 'heddle/builder';

// A later run for the same member recalls this one. A member of that name under another tenant does not.
export default workflow({
  name: 'regulars',
  payload: z.object({ member: z.string(), message: z.string() }),
  conversation: 'member',
})
  .step(
    'reply',
    llm({
      system: 'You advise members of a tool library, and use what they have told you.',
      prompt: (s) => s.payload.message,
      context: [memory('visits', { kind: 'summary', keepTurns: 4 })],
    }),
  )
  .build();
