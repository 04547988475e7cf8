import { agent, llm, tool, workflow, z } from 'heddle/builder';

const specialist = (trade: string) =>
  tool({
    name: trade,
    description: `Puts a question to the ${trade}.`,
    input: z.object({ question: z.string() }),
    step: llm({ system: `You are a ${trade}. Say which tool the job needs.` }),
  });

// Unlike in a swarm with a router, one agent stays in charge and writes the reply.
export default workflow({ name: 'foreman', payload: z.object({ job: z.string() }) })
  .step(
    'kit',
    agent({
      system: 'Consult the trades that this job needs, then list what to borrow.',
      tools: [specialist('plumber'), specialist('tiler')],
    }),
  )
  .build();
