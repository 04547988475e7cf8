import { agent, branch, llm, tool, workflow, z } from 'heddle/builder';

const dueDay = tool({
  name: 'due_day',
  input: z.object({ member: z.string() }),
  run: ({ member }) => `${member} has the ladder until Friday.`,
});

const bookBench = tool({
  name: 'book_bench',
  description: 'Books a broken item in at the workshop.',
  input: z.object({ item: z.string() }),
  run: ({ item }) => ({ item, day: 'Saturday' }),
});

const workshop = workflow({ name: 'workshop', payload: z.object({ report: z.string() }) })
  .step(
    'booking',
    agent({ system: 'Book the broken item in, and say when to bring it.', tools: [bookBench] }),
  )
  .build();

const outcome = z.object({ text: z.string(), needsVisit: z.boolean() });

export default workflow({
  name: 'members-line',
  payload: z.object({ member: z.string(), message: z.string() }),
  output: outcome,
})
  .step(
    'sorted',
    llm({
      system: 'Say what this message to a tool library is about.',
      prompt: (s) => s.payload.message,
      output: z.object({ about: z.enum(['due_date', 'breakage', 'other']) }),
    }),
  )
  // One case is a tool, one is another workflow with its own agent, and the rest go to a model.
  .step(
    'finding',
    branch(
      {
        due_date: {
          when: (s) => s.sorted.about === 'due_date',
          then: dueDay.with((s) => ({ member: s.payload.member })),
        },
        breakage: {
          when: (s) => s.sorted.about === 'breakage',
          then: workshop.with((s) => ({ report: s.payload.message })),
        },
      },
      llm({ system: 'Answer for a tool library.', prompt: (s) => s.payload.message }),
    ),
  )
  .step('reply', llm({ system: 'Word this for the member, and say if they must come in.', output: outcome }))
  .build();
