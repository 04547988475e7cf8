import { loadFabric } from 'heddle';

/** Gives a function that runs the workflow, with its journal in `home` and the cache off. */
export async function runnerOf(flow, home, options) {
  const fabric = await loadFabric({ home });
  return async () => {
    const result = await fabric.run(flow, { ...options, cache: false });
    if (result.status !== 'ok') throw new Error(JSON.stringify(result.errors));
    return result;
  };
}
