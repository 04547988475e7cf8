import { llm, memory, workflow, z } from 'heddle/builder';

// Both agents share one memory, so each hears the other, in this run and in later runs of the project.
export default workflow({
  name: 'project-advice',
  payload: z.object({ project: z.string(), message: z.string() }),
  conversation: 'project',
  context: [memory('advice', { kind: 'window', turns: 8 })],
})
  .step(
    'method',
    llm({ system: 'You are a joiner. Say how to do the job.', prompt: (s) => s.payload.message }),
  )
  .step('kit', llm({ system: 'You keep the tool store.', prompt: 'What should I borrow for that?' }))
  .step('advice', ({ method, kit }) => ({ method, kit }))
  .build();
