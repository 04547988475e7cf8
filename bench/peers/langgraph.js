import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import { Annotation, END, Send, START, StateGraph } from '@langchain/langgraph';
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';

// Each task of a fan-out listens to one signal, which Node would report as a leak.
setMaxListeners(0);

function runnerOf(graph, input, { steps, sqlite, folder }) {
  const checkpointer = sqlite ? SqliteSaver.fromConnString(join(folder, 'checkpoints.db')) : undefined;
  const compiled = graph.compile({ checkpointer });
  return () =>
    compiled.invoke(input, { recursionLimit: steps + 1, configurable: { thread_id: randomUUID() } });
}

export function chain(options) {
  const nodes = Array.from({ length: options.steps }, (_, index) => [
    `s${index}`,
    ({ count }) => ({ count: count + 1 }),
  ]);
  const graph = new StateGraph(Annotation.Root({ count: Annotation() }))
    .addSequence(nodes)
    .addEdge(START, 's0');
  return { run: runnerOf(graph, { count: 0 }, options), read: ({ count }) => count };
}

/** The chain's work as one node that loops: a checkpoint then does not grow with the number of nodes. */
export function loop(options) {
  const graph = new StateGraph(Annotation.Root({ count: Annotation() }))
    .addNode('add', ({ count }) => ({ count: count + 1 }))
    .addEdge(START, 'add')
    .addConditionalEdges('add', ({ count }) => (count < options.steps ? 'add' : END), ['add', END]);
  return { run: runnerOf(graph, { count: 0 }, options), read: ({ count }) => count };
}

export function fanOut(options) {
  const State = Annotation.Root({
    items: Annotation(),
    total: Annotation({ reducer: (sum, value) => sum + value, default: () => 0 }),
  });
  const graph = new StateGraph(State)
    .addNode('add', ({ item }) => ({ total: item + 1 }))
    .addConditionalEdges(START, ({ items }) => items.map((item) => new Send('add', { item })), ['add'])
    .addEdge('add', END);
  const items = Array.from({ length: options.steps }, (_, index) => index);
  return { run: runnerOf(graph, { items }, options), read: ({ total }) => total };
}
