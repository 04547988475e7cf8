import { llm, swarm, workflow, z } from 'heddle/builder';

const HANDOVER = 'To pass the member on, end with @mechanic or @treasurer. If all is settled, name nobody.';

const volunteer = (job: string) => llm({ system: `${job} ${HANDOVER}` });

const volunteers = {
  greeter: volunteer('You greet members of a tool library, and settle nothing yourself.'),
  mechanic: volunteer('You are the mechanic, and judge faults.'),
  treasurer: volunteer('You are the treasurer, and decide about deposits.'),
};

// The router is a pure function of the latest turn. An `llm` could stand in its place.
export default workflow({ name: 'returns-desk', payload: z.object({ message: z.string() }) })
  .step(
    'desk',
    swarm(
      volunteers,
      (s) =>
        (['mechanic', 'treasurer'] as const).find((name) => s.input.turns.at(-1)?.text.includes(`@${name}`)),
      { max: 4 },
    ),
  )
  .build();
