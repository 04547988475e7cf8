import { llm, retrieval, workflow, z, type Memory } from 'heddle/builder';

export const addHandbook = (memory: Memory) =>
  memory.add('handbook', [
    { id: 'deposits', text: 'The deposit for a trailer is 60 euros.' },
    { id: 'cleaning', text: 'Rinse the mud off garden tools before you bring them back.' },
    { id: 'hours', text: 'The counter opens on Wednesday evenings and Saturday mornings.' },
  ]);

// Search goes by words. To search by meaning, give both `add` and `retrieval` an `embeddingModel`.
export default workflow({ name: 'ask-the-handbook', payload: z.object({ question: z.string() }) })
  .step(
    'answer',
    llm({
      system: 'Answer from the handbook. If no passage is shown, say that it does not tell.',
      prompt: (s) => s.payload.question,
      context: [retrieval('handbook', { topK: 2, threshold: 0.4 })],
      grounding: true,
    }),
  )
  .build();
