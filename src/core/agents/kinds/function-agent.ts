import type { FunctionAgent } from '../../contracts/agent.ts';
import type { Source } from '../../contracts/answer.ts';
import { FabricError } from '../../errors/fabric-error.ts';
import { checkAgainst } from '../../json-schema/check-against.ts';
import { performFunction } from '../../runtime/calls.ts';
import { refsOf } from '../../runtime/outcome.ts';
import { own } from '../../values/json.ts';
import { quoteAnswer } from '../answers/compose.ts';
import { outline } from '../answers/outline.ts';
import { agentFailure, type AgentOutcome, type Assignment } from './assignment.ts';

/** A function may touch the world, so it is called once, and what it returns is only quoted. */
export async function runFunctionAgent({
  agent,
  instruction,
  inputs,
  place,
}: Assignment<FunctionAgent>): Promise<AgentOutcome> {
  const request = { name: agent.function, instruction, inputs: refsOf(inputs), options: agent.options };
  const called = await performFunction(place, request);
  if ('error' in called) return agentFailure(called.error);

  const output = called.value;
  const schema = own(place.run.spec.schemas, agent.output_schema ?? '');
  const problems = schema ? checkAgainst(schema, output) : [];
  if (problems.length > 0) {
    const message = `What "${agent.function}" returned does not fit the schema ${agent.output_schema}.`;
    return agentFailure(new FabricError('agent', message, problems).toJSON());
  }
  const { path } = place.frame;
  const source: Source = {
    path,
    component: agent.function,
    basis: 'quoted',
    result: output,
    params: {},
    views: {},
    origins: [],
  };
  const answer = quoteAnswer(outline(output), path);
  return { status: 'ok', answer, sources: { [agent.name]: source }, output, outputs: {}, errors: [] };
}
