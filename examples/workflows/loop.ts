import { llm, loop, workflow, z } from 'heddle/builder';

const TAG_LENGTH = 40;

// The model shortens and code measures. Reaching `max` first gives the last try, with a warning.
export default workflow({ name: 'fit-the-tag', payload: z.object({ text: z.string() }) })
  .step(
    'tag',
    loop(
      (s) => s.payload.text,
      llm({ system: 'Shorten this warning and keep its meaning. Give only the new wording.' }),
      { max: 4, until: (s) => s.input.length <= TAG_LENGTH },
    ),
  )
  .build();
