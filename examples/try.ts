import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadFabric } from 'heddle';
import { openMemory } from 'heddle/builder';
import { scriptedModel } from 'heddle/testing';
import { demos } from './demos.ts';

const name = process.argv[2]?.replace(/^(\.\/)?examples\/|\.ts$/g, '') ?? '';
const demo = demos.get(name);
if (!demo) {
  console.error(`Name one of these examples:\n${[...demos.keys()].join('\n')}`);
  process.exit(2);
}

// A new home each time, so that no memory of an earlier try meets this script.
const home = mkdtempSync(join(tmpdir(), 'heddle-example-'));
console.log('No model is called: its replies are scripted. Everything else runs for real.\n');
const results = await demo.play({
  fabric: await loadFabric({ home }),
  memory: openMemory({ home }),
  model: scriptedModel(demo.replies),
  write: (text) => process.stdout.write(text),
});

for (const { run_id, status, output, pending = [], warnings, errors } of results) {
  console.log(`Run ${run_id}: ${status}`);
  if (output !== undefined) console.log(JSON.stringify(output, null, 2));
  for (const { text } of pending) console.log(`Question: ${text}`);
  for (const warning of warnings) console.log(`Warning: ${warning}`);
  for (const { message } of errors) console.log(`Error: ${message}`);
}
console.log(`\nTo look inside: HEDDLE_HOME=${home} heddle trace last`);
