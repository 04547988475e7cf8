import { llm, memory, tool, workflow, z } from 'heddle/builder';
import { scriptedModel } from 'heddle/testing';
import { expect, test } from 'vitest';
import { statuses, testFabric } from '../../support/fabric.ts';

test.each(['around it', 'its own'])(
  'a deferred memory write that fails is rolled back by a policy %s',
  async (whose) => {
    const called = [];
    const noting = (name) => tool({ name, description: name, input: z.any(), run: () => called.push(name) });
    const past = memory('past', { kind: 'search', embeddingModel: 'absent', when: () => false });
    const program = workflow({ name: 'held' })
      .step('pay', noting('pay'), { compensate: noting('refund') })
      .step('reply', llm({ prompt: 'Confirm.', context: [past] }))
      .build();
    const policy = { on_failure: 'rollback' };
    const held = { ...program.tree.root, id: 'held', hold_back: true, ...(whose === 'its own' && policy) };
    // It cannot embed, so the exchange cannot be stored.
    const model = { complete: scriptedModel(['Paid.']).complete };
    const fabric = await testFabric();
    const result = await fabric.runTree([held], whose === 'around it' ? policy : {}, {
      code: program,
      model,
      conversation: 'one',
    });
    expect([result.status, called]).toEqual(['failed', ['pay', 'refund']]);
    expect(statuses(result)['held/reply']).toBe('ok');
    expect(statuses(result)['held/pay']).toBe('rolled_back');
  },
);
