import { generateText, stepCountIs, tool } from 'ai';
import { z } from 'zod';

const usage = { inputTokens: { total: 10 }, outputTokens: { total: 10 } };
const lookUp = ({ item }) => ({ item, available: item.length });

const reply = (part, unified) => ({ content: [part], finishReason: { unified }, usage, warnings: [] });

// Not MockLanguageModelV3, which keeps every request and so would fill the heap.
function instantModel(turns) {
  return {
    specificationVersion: 'v3',
    provider: 'bench',
    modelId: 'instant',
    supportedUrls: {},
    async doGenerate({ prompt }) {
      const turn = prompt.filter(({ role }) => role === 'tool').length + 1;
      if (turn === turns) return reply({ type: 'text', text: 'Done.' }, 'stop');
      const call = { toolCallId: `call_${turn}`, toolName: 'stock', input: `{"item":"part-${turn}"}` };
      return reply({ type: 'tool-call', ...call }, 'tool-calls');
    },
  };
}

export function toolLoop({ turns }) {
  const stock = tool({
    description: 'How many of an item are on the shelf.',
    inputSchema: z.object({ item: z.string() }),
    execute: lookUp,
  });
  const model = instantModel(turns);
  const stopWhen = stepCountIs(turns);
  return {
    run: () => generateText({ model, prompt: 'Check the shelf.', tools: { stock }, stopWhen }),
    read: ({ text, steps }) => ({
      text,
      calls: steps.flatMap(({ toolResults }) => toolResults.map(({ output }) => output)),
    }),
  };
}
