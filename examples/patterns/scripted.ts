// Scripted replies, which stand in for a model. They are fixed, and fit only the payloads beside them.
import { byCue, call, runs, type Demo } from '../demo.ts';
import agentsAsTools from './agents-as-tools.ts';
import debate from './debate.ts';
import mapReduce from './map-reduce.ts';
import reflexion from './reflexion.ts';
import selfConsistency from './self-consistency.ts';
import swarm from './swarm.ts';
import treeOfThoughts from './tree-of-thoughts.ts';

export default {
  reflexion: {
    play: runs(reflexion, { payload: { tool: 'angle grinder' } }),
    replies: [
      'It throws sparks.',
      { done: false, feedback: 'Say what to wear.' },
      'It throws sparks, so wear a visor.',
      { done: true, feedback: 'Both are there.' },
    ],
  },
  'tree-of-thoughts': {
    play: runs(treeOfThoughts, { payload: { problem: 'A bolt has rusted fast.' } }),
    replies: ({ messages }) => {
      const { thoughts, option } = JSON.parse(messages.at(-1)!.content) as {
        thoughts: string[];
        option?: number;
      };
      if (option === undefined) return { value: /force/i.test(thoughts.at(-1)!) ? 'harmful' : 'sound' };
      const levels = [
        ['Force it with pliers.', 'Soak it in oil.'],
        ['Ease it back and forth.', 'Force it with a long bar.'],
      ];
      return levels[thoughts.length]![option]!;
    },
  },
  'self-consistency': {
    play: runs(selfConsistency, { payload: { description: 'A curved blade with a handle at each end' } }),
    replies: [
      { reasoning: 'It could cut turf.', aisle: 'garden' },
      { reasoning: 'It sounds like a drawknife.', aisle: 'woodwork' },
      { reasoning: 'It strips bark.', aisle: 'woodwork' },
      { reasoning: 'It could trim a hedge.', aisle: 'garden' },
      { reasoning: 'It hollows chair seats.', aisle: 'woodwork' },
    ],
  },
  debate: {
    play: runs(debate, { payload: { motion: 'Abolish late fees' } }),
    replies: ({ messages }) => {
      const role = messages[0]!.content;
      if (role.includes('You chair'))
        return { carried: true, reason: 'Reminders answer the only objection.' };
      const isRebuttal = messages.at(-1)!.content.includes('speaker');
      if (role.includes('Speak for'))
        return isRebuttal ? 'Reminders bring tools back.' : 'Fees keep people away.';
      return isRebuttal ? 'Few have left over a fee.' : 'Tools would stay out for months.';
    },
  },
  'map-reduce': {
    play: runs(mapReduce, {
      payload: { cards: ['Shut when I finish work', 'No wheelbarrow!', 'Open after six'] },
    }),
    replies: byCue(
      ['Merge these', 'Later hours and a wheelbarrow.'],
      ['finish work', 'Later hours'],
      ['No wheelbarrow', 'A wheelbarrow'],
      ['after six', 'Evening opening'],
    ),
  },
  swarm: {
    play: runs(swarm, { payload: { message: 'The mower died. Do I lose my deposit?' } }),
    replies: [
      'Let us have it looked at. @mechanic',
      'The belt wore out, which is no fault of yours. @treasurer',
      'Then your deposit comes back in full.',
    ],
  },
  'agents-as-tools': {
    play: runs(agentsAsTools, { payload: { job: 'Move a tap on a tiled wall' } }),
    replies: [
      call('plumber', { question: 'What moves a tap?' }),
      'A pipe cutter.',
      call('tiler', { question: 'What makes a hole in a tile?' }),
      'A diamond bit.',
      'Borrow a pipe cutter and a diamond bit.',
    ],
  },
} satisfies Record<string, Demo>;
