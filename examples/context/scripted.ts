// Scripted replies, which stand in for a model. They are fixed, and fit only the payloads beside them.
import { call, runs, type Demo } from '../demo.ts';
import injections from './injections.ts';
import memory from './memory.ts';
import retrieval, { addHandbook } from './retrieval.ts';
import skills from './skills.ts';

export default {
  injections: {
    play: runs(injections, { payload: { message: 'Please put the jigsaw aside.' } }),
    replies: [
      call('reserve', { item: 'jigsaw' }),
      'It is yours for {{terms.result.loan_days}} days. Do wear goggles.',
    ],
  },
  skills: {
    play: runs(skills, { payload: { request: 'Extend the loan for ines.' } }),
    replies: [
      call('read_skill', { name: 'loans' }),
      call('extend_loan', { member: 'ines' }),
      'It is extended.',
    ],
  },
  memory: {
    play: runs(
      memory,
      { tenant: 'harbour', payload: { member: 'ines', message: 'My shed has no mains power.' } },
      { tenant: 'harbour', payload: { member: 'ines', message: 'Which drill should I take?' } },
      { tenant: 'hill', payload: { member: 'ines', message: 'Which drill should I take?' } },
    ),
    replies: ['I will bear that in mind.', 'The cordless, for that shed.', 'Where will you use it?'],
  },
  retrieval: {
    async play(stage) {
      await addHandbook(stage.memory);
      return runs(retrieval, { payload: { question: 'What is the deposit for a trailer?' } })(stage);
    },
    replies: ['It is {{passage_1.result.numbers[0]}} euros, says "{{passage_1.result.document}}".'],
  },
} satisfies Record<string, Demo>;
