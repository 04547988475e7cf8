import { agent, fact, instruction, steering, tool, workflow, z } from 'heddle/builder';

const reserve = tool({
  name: 'reserve',
  description: 'Puts an item aside for the member.',
  input: z.object({ item: z.string() }),
  run: ({ item }) => ({ item, held: true }),
});

// `heddle trace` shows what landed in each round, by which trigger, and in which slot.
export default workflow({ name: 'reservations', payload: z.object({ message: z.string() }) })
  .step(
    'reply',
    agent({
      prompt: (s) => s.payload.message,
      tools: [reserve],
      context: [
        steering('You take reservations for a tool library. Write as a neighbour would.', { id: 'voice' }),
        fact('terms', { loan_days: 7 }),
        instruction('Remind them to wear goggles.', {
          id: 'goggles',
          when: (s) => /saw/i.test(s.turn.message),
        }),
        instruction('Say how long the loan lasts.', { id: 'loan', after: 'reserve' }),
      ],
    }),
  )
  .build();
