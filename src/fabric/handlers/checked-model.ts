import { z } from 'zod';
import type { Model } from '../../core/contracts/model.ts';
import { FabricError, under } from '../../core/errors/fabric-error.ts';
import { validate } from '../../core/errors/validate.ts';

type Method = keyof Model;
type Shapes = Record<Method | 'failure', z.ZodType>;

const EXAMPLES: Record<Method, string> = {
  complete: '{ reply: { text, tool_calls, finish_reason }, usage }',
  embed: '{ vectors, usage }',
};

let shapes: Shapes | undefined;

/** A host's own model may give anything, and a count that is no number would switch the budget off. */
export function checkedModel(model: Model): Model {
  return {
    complete: async (request, options) => checked('complete', await model.complete(request, options)),
    ...(model.embed && {
      embed: async (request, options) => checked('embed', await model.embed!(request, options)),
    }),
  };
}

function checked<Outcome>(method: Method, outcome: Outcome): Outcome {
  shapes ??= makeShapes();
  const given = Object(outcome) as object;
  const hasFailed = 'error' in given && !('reply' in given || 'vectors' in given);
  const { problems } = validate(shapes[hasFailed ? 'failure' : method], outcome);
  if (problems.length === 0) return outcome;
  const message =
    `The model's "${method}" must give ${EXAMPLES[method]} or { error, usage }, ` +
    'where usage is { input_tokens, output_tokens, cost_usd }.';
  throw new FabricError('usage', message, under(['model', method], problems));
}

function makeShapes(): Shapes {
  const amount = z.number().min(0);
  const usage = z.object({ input_tokens: amount, output_tokens: amount, cost_usd: amount.nullable() });
  const toolCall = z.object({ id: z.string(), name: z.string(), arguments: z.string() });
  const reply = z.object({
    text: z.string(),
    tool_calls: z.array(toolCall),
    finish_reason: z.string().nullable(),
  });
  const detail = z.object({ loc: z.array(z.unknown()), type: z.string(), msg: z.string() });
  const error = z.object({ category: z.string(), message: z.string(), details: z.array(detail) });
  return {
    complete: z.object({ reply, usage }),
    embed: z.object({ vectors: z.array(z.custom(Array.isArray, 'Expected a list of numbers.')), usage }),
    failure: z.object({ error, usage }),
  };
}
