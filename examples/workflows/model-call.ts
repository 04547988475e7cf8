import { llm, workflow, z } from 'heddle/builder';

const label = llm({
  system: 'You write shelf labels for a library that lends tools. Use one short line.',
  temperature: 0.3,
});

export default workflow({ name: 'shelf-label', payload: z.object({ item: z.string() }) })
  .step('label', label)
  .build();
