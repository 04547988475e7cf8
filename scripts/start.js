// `npm start`: runs the command line with the given arguments or, with none, asks an example question.
import { fileURLToPath, pathToFileURL } from 'node:url';
import './ensure-built.js';

const QUESTION = 'Does body mass differ by species?';
const CREDIT = 'Data: Palmer penguins, by Kristen Gorman and Palmer Station LTER (CC0).';

const inCheckout = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

function example() {
  console.error(`heddle ask "${QUESTION}" penguins.csv\n${CREDIT}\n`);
  return ['ask', QUESTION, inCheckout('examples/penguins.csv')];
}

const args = process.argv.length > 2 ? process.argv.slice(2) : example();
const cli = inCheckout('dist/src/cli/main.js');

// npm runs a script in the package's folder, and leaves the user's own in INIT_CWD.
process.chdir(process.env.INIT_CWD ?? '.');
// In this process, so that signals and the exit status need no passing on.
process.argv = [process.execPath, cli, ...args];
await import(pathToFileURL(cli).href);
