import { debate, llm, workflow, z } from 'heddle/builder';

const speaker = (side: string) =>
  llm({ system: `Speak ${side} the motion in a sentence, and answer the other side's last point.` });

const judge = llm({
  system: 'You chair the meeting. Rule on the motion from the transcript alone.',
  output: z.object({ carried: z.boolean(), reason: z.string() }),
});

export default workflow({ name: 'members-meeting', payload: z.object({ motion: z.string() }) })
  .step('meeting', debate({ proposer: speaker('for'), opposer: speaker('against') }, judge, { rounds: 2 }))
  .build();
