import { llm, mapReduce, workflow, z } from 'heddle/builder';

export default workflow({ name: 'suggestion-box', payload: z.object({ cards: z.array(z.string()) }) })
  .step(
    'wishes',
    mapReduce(
      (s) => s.payload.cards,
      llm({ system: 'Say in a few words what the writer of this card wants.' }),
      llm({ system: 'Merge these wishes into one line, and drop the repeats.' }),
      { fanIn: 4 },
    ),
  )
  .build();
