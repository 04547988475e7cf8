import { z } from 'zod';
import { agentSchema } from '../../src/adapters/specs/agent-schema.ts';
import { flavourSchemas, gateSchema, toolSchema } from '../../src/adapters/specs/context-schema.ts';
import { fabricSchema } from '../../src/adapters/specs/parse-fabric.ts';
import { componentSchema, pipelineSchema } from '../../src/adapters/specs/skill-schema.ts';
import { stepSchemas } from '../../src/core/contracts/written-step.ts';
import { planSchema } from '../../src/core/plan/shape.ts';
import { caseSchema, suiteSchema } from '../../src/eval/suite-schema.ts';

const step: z.ZodType = z.union(Object.values(stepSchemas(z.lazy(() => step))));
const steps = z.array(step).min(1);

// Heddle checks steps, cases, tools and context one by one, so its own schemas leave those lists open.
const SCHEMAS: [name: string, title: string, schema: z.ZodType][] = [
  ['fabric', 'The frontmatter of fabric.md', fabricSchema],
  [
    'skill',
    'The frontmatter of SKILL.md',
    z.union([
      componentSchema.extend({ kind: z.literal('component').optional() }),
      pipelineSchema.extend({ kind: z.literal('pipeline'), steps }),
    ]),
  ],
  [
    'agent',
    'The frontmatter of AGENT.md',
    agentSchema.extend({
      tools: z.array(toolSchema).optional(),
      context: z.array(z.union(Object.values(flavourSchemas(toolSchema)))).optional(),
      gate: gateSchema.optional(),
    }),
  ],
  ['plan', 'A plan', planSchema('person').extend({ steps })],
  ['eval', 'A file of questions for heddle eval', suiteSchema.extend({ cases: z.array(caseSchema).min(1) })],
];

/** The files of `schemas/`, by name. They are draft 7, which every editor reads. */
export function schemaFiles(): [name: string, text: string][] {
  return SCHEMAS.map(([name, title, schema]) => {
    const json = z.toJSONSchema(schema, { target: 'draft-7', io: 'input', unrepresentable: 'any' });
    return [`${name}.schema.json`, `${JSON.stringify({ title, ...json }, null, 2)}\n`];
  });
}
