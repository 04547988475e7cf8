import { llm, workflow, z } from 'heddle/builder';

const BENCHES = { blunt: 'grinding bench', electrical: 'test bench', cracked: 'welding bay' };

export default workflow({ name: 'repair-ticket', payload: z.object({ note: z.string() }) })
  .step(
    'diagnosis',
    llm({
      system: 'A borrower left this note on a returned tool. Name the fault.',
      output: z.object({ fault: z.enum(['blunt', 'electrical', 'cracked']) }),
    }),
  )
  // A closure reshapes one step's result into the next one's input.
  .step('job', (s) => ({ note: s.payload.note, bench: BENCHES[s.diagnosis.fault] }))
  .step('ticket', llm({ system: 'Write a one-line ticket for the volunteer at this bench.' }))
  .build();
