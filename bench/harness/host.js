// Keeps one contender warm in a process of its own, and times a batch of its runs whenever it is asked.
// A contender is an export that takes its options, prepares, and gives `run` and perhaps `read`.
import { performance } from 'node:perf_hooks';
import { pathToFileURL } from 'node:url';

const { file, name, options } = JSON.parse(process.argv[2]);
const prepared = import(pathToFileURL(file).href).then((module) => module[name](options));

process.on('disconnect', () => process.exit());
process.on('message', async ({ atLeastMs }) => {
  const { run, read = (outcome) => outcome } = await prepared;
  const results = new Set();
  let ms = 0;
  let runs = 0;
  do {
    const start = performance.now();
    const outcome = await run();
    ms += performance.now() - start;
    runs++;
    results.add(JSON.stringify(read(outcome)));
  } while (ms < atLeastMs);
  const distinct = [...results].map((text) => JSON.parse(text));
  process.send({ ms: ms / runs, result: distinct.length === 1 ? distinct[0] : { distinct } });
});
