import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { clip, section, sections } from '../../core/agents/prompts/layout.ts';
import type { RunResult, StepRecord } from '../../core/contracts/run.ts';
import { describeError } from '../../core/errors/fabric-error.ts';
import { count } from '../../core/grounding/count.ts';
import { mapValues, type JsonObject } from '../../core/values/json.ts';
import { bounded } from './bounded.ts';

/** In characters. The steps of a run share theirs. */
const ROOM = { answer: 16_000, results: 16_000 };
const MAX_CLAIMS = 100;

/** A run as a tool's result. The text is enough for a client that shows its model nothing else. */
export function runReply(result: RunResult, { chains }: { chains: boolean }): CallToolResult {
  const { run_id: id, head, status, method, warnings, errors, pending } = result;
  const answer = clip(result.answer.text, ROOM.answer);
  const claims = result.answer.claims.filter(({ end }) => end <= ROOM.answer).slice(0, MAX_CLAIMS);
  const leftOut = result.answer.claims.length - claims.length;
  const steps = result.steps.map((step) => stepReply(step, ROOM.results / result.steps.length));
  const finished = result.steps.filter((step) => step.status === 'ok');
  const text = sections(
    answer,
    section('Errors', errors.map(describeError).join('\n')),
    section('Warnings', warnings.join('\n')),
    section(
      'Waiting for a person',
      pending?.map(({ text }) => `${text} (heddle resume ${id})`).join('\n') ?? '',
    ),
    section('Method', method.join('\n')),
    section('Results', steps.map((step) => JSON.stringify(step)).join('\n')),
    section('To build on', chains ? finished.flatMap(waysToUse).join('\n') : ''),
    `Run ${id}: ${status}.`,
  );
  return {
    content: [{ type: 'text', text }],
    structuredContent: {
      run_id: id,
      head,
      status,
      answer,
      method,
      claims,
      ...(leftOut > 0 && { claims_left_out: leftOut }),
      steps,
      warnings,
      errors,
      ...(pending && { pending }),
    },
    isError: status === 'failed' || status === 'cancelled',
  };
}

/** Outputs go by type and size. Their rows are shown only as the answer shows them. */
function stepReply({ path, component, status, result, outputs }: StepRecord, room: number): JsonObject {
  const { value, cut } = bounded(result, room);
  const { result: _, ...ports } = outputs;
  return {
    id: path,
    component,
    status,
    result: value,
    ...(cut && { cut }),
    outputs: mapValues(ports, ({ type, rows }) => ({ type, ...(rows !== undefined && { rows }) })),
  };
}

function waysToUse({ id, outputs }: StepRecord): string[] {
  const ports = Object.entries(outputs).filter(([port]) => port !== 'result');
  return [
    ...ports.map(
      ([port, { type, rows }]) =>
        `On a port: {"from": "${id}.${port}"} (${type}${rows === undefined ? '' : `, ${count(rows, 'row')}`})`,
    ),
    `As a param's whole value: "{{${id}.result.<key>}}"`,
  ];
}
