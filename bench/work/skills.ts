import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newFolder, type Bench } from '../harness/bench.ts';

/** The folder of a fabric with so many skills of its own, each with a contract and code. */
export function fabricWithSkills(bench: Bench, count: number): string {
  const fabric = newFolder(bench);
  writeFileSync(join(fabric, 'fabric.md'), '---\nroot: analyst\n---\n');
  for (let factor = 1; factor <= count; factor++) {
    const folder = join(fabric, 'skills', `times_${factor}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'SKILL.md'), contractOf(factor));
    writeFileSync(
      join(folder, 'compute.ts'),
      `export default ({ params }) => ({ result: { product: params.amount * ${factor} } });\n`,
    );
  }
  return fabric;
}

function contractOf(factor: number): string {
  return `---
name: times_${factor}
version: 1.0.0
description: Multiplies an amount by ${factor}.
params:
  amount: { type: number, required: true, description: what to multiply }
examples:
  - params: { amount: 2 }
    expect: { product: ${2 * factor} }
---
## When not to use
For any factor but ${factor}.
`;
}
