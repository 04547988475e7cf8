import { llm, sequence, treeOfThoughts, workflow, z } from 'heddle/builder';

const POINTS = { harmful: 0, doubtful: 1, sound: 2 };

const proposer = llm({
  system: 'Propose the next step of this repair, in a line. Each "option" should try another approach.',
  temperature: 0.9,
});

// The model judges in words. Code turns them into points and keeps the best line.
const scorer = sequence((steps) =>
  steps
    .step(
      'grade',
      llm({
        system: 'Grade these steps as a way to begin the repair.',
        output: z.enum(['harmful', 'doubtful', 'sound']),
      }),
    )
    .step('points', (s) => POINTS[s.grade]),
);

export default workflow({ name: 'repair-plan', payload: z.object({ problem: z.string() }) })
  .step('plan', treeOfThoughts(proposer, scorer, { depth: 2, breadth: 2 }))
  .build();
