import { llm, reflexion, workflow, z } from 'heddle/builder';

const drafter = llm({ system: 'Write a safety card for the tool in the task. Heed all earlier feedback.' });

const critic = llm({
  system: 'A safety card must name the hazard and the protection to wear. Say whether this draft is done.',
  output: z.object({ done: z.boolean(), feedback: z.string() }),
});

export default workflow({ name: 'safety-card', payload: z.object({ tool: z.string() }) })
  .step('card', reflexion(drafter, critic, { max: 3 }))
  .build();
