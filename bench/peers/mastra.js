import { createStep, createWorkflow } from '@mastra/core/workflows';
import { z } from 'zod';

const number = z.number();
const numbers = z.array(number);

// With no Mastra instance there is no storage or tracing. Heddle checks no schema between closures either.
const options = { validateInputs: false, emitStepEvents: false, shouldPersistSnapshot: () => false };

const addOne = (id) =>
  createStep({
    id,
    inputSchema: number,
    outputSchema: number,
    execute: async ({ inputData }) => inputData + 1,
  });

function contenderOf(flow, inputData) {
  flow.commit();
  return { run: async () => (await flow.createRun()).start({ inputData }), read: ({ result }) => result };
}

export function chain({ steps }) {
  let flow = createWorkflow({ id: 'chain', inputSchema: number, outputSchema: number, options });
  for (let index = 0; index < steps; index++) flow = flow.then(addOne(`s${index}`));
  return contenderOf(flow, 0);
}

export function fanOut({ steps }) {
  const total = createStep({
    id: 'total',
    inputSchema: numbers,
    outputSchema: number,
    execute: async ({ inputData }) => inputData.reduce((sum, value) => sum + value, 0),
  });
  // Four at once, as in Heddle by default. One, or all, is no faster over both sizes.
  const flow = createWorkflow({ id: 'fan-out', inputSchema: numbers, outputSchema: number, options })
    .foreach(addOne('add'), { concurrency: 4 })
    .then(total);
  const items = Array.from({ length: steps }, (_, index) => index);
  return contenderOf(flow, items);
}
