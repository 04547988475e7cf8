import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RunResult } from '../../src/index.ts';
import type { Bench } from '../harness/bench.ts';

/** The arguments of `heddle` that run a workflow of so many steps, each adding one. */
export function chainCommand({ project }: Bench, steps: number): string[] {
  const module = join(project, `chain-${steps}.js`);
  writeFileSync(module, `import { chainOf } from './flows.js';\nexport default chainOf(${steps});\n`);
  return ['run', module, '--payload', '0', '--no-cache'];
}

export function readOutput({ output }: RunResult): unknown {
  return output;
}
