import { branch, llm, tool, workflow, z } from 'heddle/builder';

const LOGBOOK = new Map([
  ['ines', 'Attended the safety talk. Turned a bowl under supervision.'],
  ['tomas', 'Attended the safety talk.'],
]);

const logbook = tool({
  name: 'logbook',
  input: z.string(),
  run: (member) => LOGBOOK.get(member) ?? 'No entries.',
});

export default workflow({
  name: 'lathe-induction',
  payload: z.object({ member: z.string() }),
  output: z.object({ cleared: z.boolean(), todo: z.array(z.string()), letter: z.string() }),
})
  .step(
    'entries',
    logbook.with((s) => s.payload.member),
  )
  .step(
    'review',
    llm({
      system: 'The lathe needs a safety talk and a supervised session. List those that this logbook lacks.',
      output: z.object({ lacks: z.array(z.enum(['safety talk', 'supervised session'])) }),
    }),
  )
  .step(
    'letter',
    branch(
      {
        cleared: {
          when: (s) => s.review.lacks.length === 0,
          then: llm({ prompt: (s) => `Tell ${s.payload.member} that the lathe is theirs to book.` }),
        },
      },
      llm({ prompt: (s) => `Invite ${s.payload.member} to book: ${s.review.lacks.join(' and ')}.` }),
    ),
  )
  .step('outcome', ({ review, letter }) => ({
    cleared: review.lacks.length === 0,
    todo: review.lacks,
    letter,
  }))
  .build();
