import { expect, test } from 'vitest';
import { component, fn, MEAN, modelNode, runTask, sharedFabric } from './support.ts';

const fabric = sharedFabric();
const PLAIN = { system: { value: 'Be brief.' }, grounding: false };
const STEP = {
  kind: 'step',
  id: 'earlier',
  component: 'aggregate',
  params: MEAN,
  inputs: { data: '$inputs.sales' },
};
const around = (...nodes) => ({ ...fn('work'), node: { kind: 'sequence', id: 'work', nodes } });
const using = (tool) => [modelNode({ ...PLAIN, tools: [tool] })];
const citing = (node) => [node, modelNode({ ...PLAIN, cite: ['earlier'] })];

async function systemOf(nodes) {
  const { sent } = await runTask(fabric, nodes, ['Fine.', 'Fine.'], { tools: { look: () => 1 } });
  return sent.at(-1).messages[0].content;
}

test.each([
  ["the host's function", using(fn('look'))],
  ['a tool that only asks a model', using(around(modelNode({ tools: [fn('look')] })))],
  ["a model's cited reply", citing(modelNode(PLAIN, 'earlier'))],
])('with %s, the system prompt is sent as written', async (_, nodes) => {
  expect(await systemOf(nodes)).toBe('Be brief.');
});

test.each([
  ['a component', using(component('aggregate'))],
  ['an agent', using({ name: 'analyst', agent: 'analyst' })],
  ['a tool that holds a step', using(around(STEP))],
  ['a tool whose model has a component', using(around(modelNode({ tools: [component('aggregate')] })))],
  ["a component's cited result", citing(STEP)],
])('with %s, the model is told how to refer to a result', async (_, nodes) => {
  expect(await systemOf(nodes)).toMatch(/^Be brief\.\n\nTo state a result exactly/);
});
