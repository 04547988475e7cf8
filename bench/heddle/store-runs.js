// Fills HEDDLE_HOME with runs of one question.
import { loadFabric } from 'heddle';

const [count, question, file] = process.argv.slice(2);
const fabric = await loadFabric();
for (let run = 0; run < Number(count); run++) {
  const { status, errors } = await fabric.ask(question, { inputs: { data: file } });
  if (status !== 'ok') throw new Error(JSON.stringify(errors));
}
