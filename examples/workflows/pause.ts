import { ask, llm, tool, workflow, z } from 'heddle/builder';

const charge = tool({
  name: 'charge',
  input: z.object({ member: z.string(), amount: z.number() }),
  approval: true,
  run: ({ member, amount }) => `Charged ${member} ${amount} euros.`,
});

// It pauses twice: for the amount, and for leave to charge it. `heddle resume` goes on in any process.
export default workflow({ name: 'damage', payload: z.object({ member: z.string(), report: z.string() }) })
  .step('summary', llm({ system: 'Sum up the damage in a few words.', prompt: (s) => s.payload.report }))
  .step(
    'amount',
    ask((s) => `${s.summary} What is the fee, in euros?`, { answer: z.number().positive() }),
  )
  .step(
    'receipt',
    charge.with((s) => ({ member: s.payload.member, amount: s.amount })),
  )
  .build();
