import { agent, component, workflow, z } from 'heddle/builder';

// The model chooses the calls and refers to their results. A reply with a number of its own is sent back.
export default workflow({ name: 'loan-analyst', payload: z.object({ question: z.string() }) })
  .step(
    'answer',
    agent({
      system: 'You answer questions about a table of loans, which has one row for each loan.',
      prompt: (s) => s.payload.question,
      tools: [component('filter'), component('aggregate')],
    }),
  )
  .build();
