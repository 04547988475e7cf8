import { llm, selfConsistency, workflow, z } from 'heddle/builder';

const sampler = llm({
  system: 'Reason about what this tool is for, then choose its aisle.',
  output: z.object({ reasoning: z.string(), aisle: z.enum(['garden', 'woodwork', 'plumbing']) }),
  temperature: 0.9,
});

// The samples reason differently, so only the aisle is voted on. Code counts the votes.
export default workflow({ name: 'which-aisle', payload: z.object({ description: z.string() }) })
  .step('vote', selfConsistency(sampler, { samples: 5, key: ({ aisle }) => aisle }))
  .step('outcome', ({ vote }) => ({ aisle: vote.answer.aisle, votes: vote.votes, tied: vote.tied }))
  .build();
