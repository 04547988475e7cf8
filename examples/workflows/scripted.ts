// Scripted replies, which stand in for a model. They are fixed, and fit only the payloads beside them.
import { fileURLToPath } from 'node:url';
import { runEvents } from 'heddle';
import { scriptedReply } from 'heddle/testing';
import { byCue, call, runs, type Demo } from '../demo.ts';
import agentWithTools from './agent-with-tools.ts';
import conditional from './conditional.ts';
import dataAgent from './data-agent.ts';
import gate from './gate.ts';
import gather from './gather.ts';
import induction from './induction.ts';
import loop from './loop.ts';
import modelCall from './model-call.ts';
import parallel from './parallel.ts';
import pause from './pause.ts';
import routing from './routing.ts';
import sequence from './sequence.ts';
import session from './session.ts';
import stepErrors from './step-errors.ts';
import { watch } from './streaming.ts';
import rollback, { fail, partial } from './workflow-errors.ts';

export default {
  'model-call': {
    play: runs(modelCall, { payload: { item: 'post driver' } }),
    replies: ['Post driver: sinks fence stakes without a mallet.'],
  },
  'agent-with-tools': {
    play: runs(agentWithTools, { payload: { question: 'Is a ladder free?' } }),
    replies: [call('stock', { item: 'ladder' }), 'Yes, we have {{stock_1.result.available}} on the shelf.'],
  },
  'data-agent': {
    play: runs(dataAgent, {
      payload: { question: 'How long do ladders stay out?' },
      inputs: { loans: fileURLToPath(new URL('loans.csv', import.meta.url)) },
    }),
    replies: [
      call('filter', { where: 'item == "ladder"' }),
      call('aggregate', {
        measures: { days: 'mean(days)', loans: 'count()' },
        inputs: { data: 'filter_1.data' },
      }),
      // A guess, which is sent back.
      'Ladders stay out for about 5.5 days.',
      'Ladders stay out for {{aggregate_1.result.values.days}} days on average, ' +
        'over {{aggregate_1.result.values.loans}} loans.',
    ],
  },
  sequence: {
    play: runs(sequence, { payload: { note: 'The shears only fold the grass.' } }),
    replies: [{ fault: 'blunt' }, 'Put a new edge on the shears.'],
  },
  parallel: {
    play: runs(parallel, { payload: { offer: 'A cement mixer' } }),
    replies: byCue(
      ['on safety', { accept: true, reason: 'It has no exposed blade.' }],
      ['on storage', { accept: false, reason: 'It would block the aisle.' }],
      ['on demand', { accept: true, reason: 'Members lay patios.' }],
    ),
  },
  gather: {
    play: runs(gather, { payload: { member: 'ines' } }),
    replies: ['You have the hedge trimmer and await the tile cutter. Classes could not be checked.'],
  },
  conditional: {
    play: runs(
      conditional,
      { payload: { message: 'I want to renew the drill, though it gives off smoke.' } },
      { payload: { message: 'May I keep the drill longer?' } },
      { payload: { message: 'Do you take gifts?' } },
    ),
    replies: ['You can renew it on your account page.', 'Gladly, if they work.'],
  },
  loop: {
    play: runs(loop, {
      payload: { text: 'Please always take the plug out of the wall before you change the blade.' },
    }),
    replies: ['Always pull the plug before you change the blade.', 'Unplug before changing the blade.'],
  },
  routing: {
    play: runs(
      routing,
      { payload: { member: 'ines', message: 'When is my ladder due?' } },
      { payload: { member: 'tomas', message: 'The sander has stopped.' } },
    ),
    replies: [
      { about: 'due_date' },
      { text: 'Your ladder is due on Friday.', needsVisit: false },
      { about: 'breakage' },
      call('book_bench', { item: 'sander' }),
      'The sander is booked in for {{book_bench_1.result.day}}.',
      { text: 'Please bring the sander on Saturday.', needsVisit: true },
    ],
  },
  induction: {
    play: runs(induction, { payload: { member: 'tomas' } }, { payload: { member: 'ines' } }),
    replies: [
      { lacks: ['supervised session'] },
      'Tomas, book a supervised session and you are there.',
      { lacks: [] },
      'Ines, the lathe is yours to book.',
    ],
  },
  'step-errors': { play: runs(stepErrors, { payload: { locker: 'B' } }), replies: [] },
  'workflow-errors': {
    async play({ fabric, write }) {
      const onEvent = runEvents();
      onEvent.on('step_finished', ({ path }) => path.endsWith('/undo') && write(`Ran ${path}.\n`));
      const options = { payload: { day: 'Sunday' }, onEvent };
      return [
        await fabric.run(rollback, options),
        await fabric.run(partial, options),
        await fabric.run(fail, options),
      ];
    },
    replies: [],
  },
  session: {
    play: runs(
      session,
      { payload: { project: 'shelves', message: 'How do I hang oak shelves on brick?' } },
      { payload: { project: 'shelves', message: 'And how do I finish them?' } },
    ),
    replies: [
      'Plug the wall and screw on battens.',
      'A hammer drill.',
      'Sand the oak, then oil it.',
      'A sander.',
    ],
  },
  streaming: {
    play: async ({ fabric, model, write }) => [
      await watch(fabric, { payload: { news: 'We now lend an apple press.' }, model }, write),
    ],
    replies: ['An apple press has joined our shelves, in time for autumn.', 'Pressing news'],
  },
  gate: {
    play: runs(gate, { payload: { manual: 'Run water through the washer before you switch it on.' } }),
    replies: [
      scriptedReply({ content: 'Never run', finish_reason: 'length' }),
      scriptedReply({ status: 429 }),
      'Never run the washer dry.',
    ],
  },
  pause: {
    async play({ fabric, model, write }) {
      const payload = { member: 'tomas', report: 'The spade came back with its handle in halves.' };
      const asked = await fabric.run(pause, { payload, model });
      write('The scripted answers are 15, and then yes.\n');
      const priced = await fabric.resume(asked.run_id, { answer: 15, model });
      return [asked, priced, await fabric.resume(asked.run_id, { answer: true, model })];
    },
    replies: ['A snapped spade handle.'],
  },
} satisfies Record<string, Demo>;
