import { z } from 'zod';
import { damaged } from './blobs.ts';
import type { Entry } from './journal-format.ts';
import { validate } from '../../core/errors/validate.ts';
import { isObject } from '../../core/values/json.ts';
import { formatKeyPath } from '../../core/values/key-path.ts';

const text = z.string();
const object = z.object({});
const versions = z.object({ heddle: text, node: text, packs: object });
const error = z.object({ category: text, message: text, details: z.array(object) });
const values = z.record(text, z.object({ type: text, from: object }));
const claim = z.object({ text, start: z.int(), end: z.int(), basis: text, path: text.nullable() });
const step = z.object({
  id: text,
  path: text,
  component: text,
  status: text,
  params: object,
  inputs: values,
  outputs: values,
  uses: z.array(text),
  error: error.optional(),
});

const effect = z.object({ path: text, kind: text, at: z.number(), ms: z.number() });
const FAILED_EFFECT = effect.extend({ outcome: z.strictObject({ error, abandoned: text.optional() }) });

const SHAPES: Record<Entry['type'], z.ZodType> = {
  start: z.object({
    started_at: text,
    versions,
    spec: text,
    request: z.object({
      target: z.object({
        kind: text,
        name: text.optional(),
        source: z.object({ module: text, export: text.optional(), hash: text.optional() }).optional(),
        origin: z
          .object({
            format: text,
            file: text,
            source: z
              .object({ options: object, folder: z.object({ files: object, folders: object }) })
              .optional(),
          })
          .optional(),
        warnings: z.array(text).optional(),
        code: z.object({ functions: z.array(text), tools: z.array(text) }).optional(),
      }),
      question: text,
      inputs: z.array(z.object({ name: text, hash: text, bytes: z.number() })),
    }),
  }),
  effect: effect.extend({ outcome: z.strictObject({ value: z.unknown() }) }),
  resume: z.object({ versions }),
  end: z.object({
    outcome: z.object({
      status: text,
      answer: z.object({ text, claims: z.array(claim) }),
      method: z.array(text),
      inputs: z.array(
        z.object({ name: text, hash: text, type: text, settings: object, notes: z.array(z.unknown()) }),
      ),
      agents: z.array(z.object({ path: text, agent: text, status: text, plans: z.array(object), text })),
      steps: z.array(step),
      outputs: values,
      pending: z.array(z.object({ path: text, kind: text, text, schema: object.optional() })).optional(),
      warnings: z.array(text),
      errors: z.array(error),
      usage: object,
    }),
  }),
};

/** Not a union, which would word a failure to be an error for each effect that gave a value. */
function shapeOf(entry: Entry): z.ZodType {
  const hasFailed = entry.type === 'effect' && isObject(entry.outcome) && 'error' in entry.outcome;
  return hasFailed ? FAILED_EFFECT : SHAPES[entry.type];
}

/** The outline that readers of a record rely on. Anyone can build a chain, so it proves nothing of this. */
export function checkShapes(entries: readonly Entry[], file: string): void {
  for (const [index, entry] of entries.entries()) {
    const shape = shapeOf(entry);
    // These keys are all our own, so zod may compile them, which `validate` never lets it do.
    if (shape.safeParse(entry).success) continue;
    const [problem] = validate(shape, entry).problems;
    if (!problem) continue;
    throw damaged(`This entry is malformed at ${formatKeyPath(problem.loc)}: ${problem.msg}`, {
      file,
      line: index + 1,
    });
  }
}
