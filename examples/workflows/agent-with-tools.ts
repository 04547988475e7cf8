import { agent, tool, workflow, z } from 'heddle/builder';

const SHELF = { ladder: 3, drill: 0, sander: 2 };

const stock = tool({
  name: 'stock',
  description: 'How many of an item are on the shelf now.',
  input: z.object({ item: z.enum(['ladder', 'drill', 'sander']) }),
  run: ({ item }) => ({ available: SHELF[item] }),
});

export default workflow({ name: 'front-desk', payload: z.object({ question: z.string() }) })
  .step(
    'reply',
    agent({
      system: 'You staff the desk of a tool library. Check the shelf before you promise anything.',
      prompt: (s) => s.payload.question,
      tools: [stock],
      maxRounds: 4,
    }),
  )
  .build();
