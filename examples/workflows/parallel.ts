import { llm, parallel, workflow, z } from 'heddle/builder';

const opinionOn = (concern: string) =>
  llm({
    system: `A tool library is offered this gift. Judge it on ${concern} alone.`,
    output: z.object({ accept: z.boolean(), reason: z.string() }),
  });

// Strict: if one opinion fails, so does the step. A gift is never accepted on part of the advice.
export default workflow({ name: 'donation', payload: z.object({ offer: z.string() }) })
  .step(
    'decision',
    parallel(
      { safety: opinionOn('safety'), storage: opinionOn('storage'), demand: opinionOn('demand') },
      {
        merge: (s) => {
          const against = Object.values(s.input).filter(({ accept }) => !accept);
          return { accept: against.length === 0, objections: against.map(({ reason }) => reason) };
        },
      },
    ),
  )
  .build();
