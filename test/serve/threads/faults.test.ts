import { expect, test } from 'vitest';
import { isThreadFault, threadFault } from '../../../src/fabric/handlers/thread-faults.ts';

const fault = threadFault('out_of_memory', 'Give it less data.').toJSON();
const [detail] = fault.details;

test('a fault is known by its exact words, with any hint', () => {
  expect([fault, threadFault('step_time_limit').toJSON()].map(isThreadFault)).toEqual([true, true]);
});

test.each([
  { message: 'The mean is 7.' },
  { recoverable: true },
  { category: 'data' },
  { details: [{ ...detail, msg: 'The mean is 7.' }] },
  { details: [{ ...detail, type: 'constructor' }] },
  { details: [detail, detail] },
  { details: [] },
])('a record cannot pass off %j as one', (change) => {
  expect(isThreadFault({ ...fault, ...change })).toBe(false);
});
