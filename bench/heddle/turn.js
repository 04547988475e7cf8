import { agent, tool, workflow, z } from 'heddle/builder';
import { runnerOf } from './runner.js';

const usage = { input_tokens: 10, output_tokens: 10, cost_usd: 0 };
const lookUp = ({ item }) => ({ item, available: item.length });

function instantModel(turns) {
  return {
    async complete({ messages }) {
      const turn = messages.filter(({ role }) => role === 'tool').length + 1;
      if (turn === turns) return { usage, reply: { text: 'Done.', tool_calls: [], finish_reason: 'stop' } };
      const call = { id: `call_${turn}`, name: 'stock', arguments: `{"item":"part-${turn}"}` };
      return { usage, reply: { text: '', tool_calls: [call], finish_reason: 'tool_calls' } };
    },
  };
}

async function toolLoop({ turns, folder }, work) {
  const stock = tool({
    name: 'stock',
    description: 'How many of an item are on the shelf.',
    input: z.object({ item: z.string() }),
    ...work,
  });
  const flow = workflow({ name: 'shelf' })
    .step('reply', agent({ prompt: 'Check the shelf.', tools: [stock], maxRounds: turns }))
    .build();
  const budget = { max_llm_calls: turns, max_tool_calls: turns };
  return {
    run: await runnerOf(flow, folder, { model: instantModel(turns), budget }),
    read: ({ output, steps }) => ({
      text: output,
      calls: steps.filter(({ path }) => /^reply\/stock_\d+$/.test(path)).map(({ result }) => result),
    }),
  };
}

export const pureTool = (options) => toolLoop(options, { step: (s) => lookUp(s.input) });

export const effectfulTool = (options) => toolLoop(options, { run: lookUp });
