import { agent, skill, tool, workflow, z } from 'heddle/builder';

/** Four stand-in tools for one kind of record, such as `find_loan` and `cancel_loan`. */
const toolsFor = (record: string) =>
  ['find', 'create', 'extend', 'cancel'].map((action) =>
    tool({
      name: `${action}_${record}`,
      description: `Use it to ${action} a member's ${record}.`,
      input: z.object({ member: z.string() }),
      run: ({ member }) => ({ member, record, action, done: true }),
    }),
  );

// Of twelve tools the model sees none at first: only `read_skill`, and then the four of the skill it reads.
export default workflow({ name: 'back-office', payload: z.object({ request: z.string() }) })
  .step(
    'reply',
    agent({
      context: [
        skill('loans', {
          description: 'Borrowed items.',
          body: 'Extend a loan only once.',
          tools: toolsFor('loan'),
        }),
        skill('holds', {
          description: 'Waiting lists.',
          body: 'Nobody jumps the queue.',
          tools: toolsFor('hold'),
        }),
        skill('cards', {
          description: 'Membership.',
          body: 'A member has one card.',
          tools: toolsFor('card'),
        }),
      ],
    }),
  )
  .build();
