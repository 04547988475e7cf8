import { llm, parallel, tool, workflow, z } from 'heddle/builder';

const member = z.object({ member: z.string() });

const loans = tool({ name: 'loans', input: member, run: () => ['hedge trimmer'] });
const holds = tool({ name: 'holds', input: member, run: () => ['tile cutter'] });
const classes = tool({
  name: 'classes',
  input: member,
  run: (): string[] => {
    throw new Error('The class calendar is offline.');
  },
});

// Tolerant: the lookup that fails gives null and a warning, and a model merges what is left.
export default workflow({ name: 'member-digest', payload: member })
  .step(
    'digest',
    parallel(
      { loans, holds, classes },
      {
        tolerant: true,
        merge: llm({ system: 'Sum up this account. Null means that it could not be checked.' }),
      },
    ),
  )
  .build();
