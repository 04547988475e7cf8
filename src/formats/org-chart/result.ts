import type { State } from '../../core/contracts/program.ts';
import { suggest } from '../../core/errors/suggest.ts';
import { isList, isObject, type Json } from '../../core/values/json.ts';
import { isSplit, NO_MAJORITY } from './aggregate.ts';
import { keysOf, lookUp, missing } from './references.ts';
import { asText, isReply, repliesIn, SELF_REPORTED, workerIn, type Reply, type Worker } from './reply.ts';

export type ChartResult = {
  output: Json;
  /** The output for people, with who worked on it. */
  text: string;
  roles: string[];
  agents_used: Worker[];
  /** The mean over the replies that have one. */
  confidence: number | null;
  /** What those confidences rest on, such as `self-reported`. */
  confidence_sources: string[];
  warnings: string[];
};

/**
 * `output` and `inputs` are paths, and `declared` names the chart's inputs.
 * `votes` is the node of whose results the output is the majority.
 */
export type Summing = {
  output: string;
  inputs: string[];
  declared: string[];
  roles: string[];
  votes?: string;
};

/**
 * The replies so far, in order, with those of the branches that this one waited for.
 * What an aggregate made of them is not counted again.
 */
export function repliesSoFar(state: State): Reply[] {
  const ids = Object.keys(state).filter((id) => /^(?:step|branch)(?:_\d+)+$/.test(id));
  const replies = ids.flatMap((id) => [...repliesIn(state[id])]);
  return replies.filter((reply) => !('aggregated' in reply));
}

export function sumUp(state: State, summing: Summing): ChartResult {
  const { output: path, inputs, roles, votes } = summing;
  const output = lookUp(state, path) ?? null;
  const replies = repliesSoFar(state);
  const workers = replies.flatMap((reply) => [...(reply.consulted ?? []), reply]);
  const used = new Map(workers.map((worker) => [worker.instance, workerIn(worker)]));
  const confidence = meanConfidence(replies);
  const sources = [...new Set(rated(replies).map((reply) => reply.confidence_source ?? SELF_REPORTED))];
  const team = [...new Set(workers.map(({ role, agent }) => `${role} (${agent})`))].join(', ');
  const empty = votes && isSplit(state[votes]) ? NO_MAJORITY : 'The workflow gave no output.';
  const footer = [
    team && `Team: ${team}.`,
    confidence !== null && describeConfidence(confidence, sources, replies),
  ];
  return {
    output,
    text: [textOf(output) || empty, footer.filter(Boolean).join(' ')].filter(Boolean).join('\n\n'),
    roles,
    agents_used: [...used.values()],
    confidence,
    confidence_sources: sources,
    warnings: [
      ...replies.flatMap(({ warnings = [] }) => warnings),
      ...missing(state, [...inputs, path]),
      ...strayInputs(state, summing),
    ],
  };
}

/** A misspelt input would otherwise leave the default in force in silence. */
function strayInputs({ payload }: State, { inputs, declared }: Summing): string[] {
  if (declared.length === 0 || !isObject(payload)) return [];
  const known = new Set([...declared, ...inputs.map((path) => keysOf(path)[1])]);
  return Object.keys(payload)
    .filter((name) => !known.has(name))
    .map((name) => `The chart declares no input "${name}". ${suggest(name, declared)}`);
}

/** The mean is marked as quoted, like the figures that it is made of, so the words say where those came from. */
function describeConfidence(mean: number, sources: readonly string[], replies: readonly Reply[]): string {
  const figures = sources.every((source) => source === SELF_REPORTED)
    ? 'figures that models reported, so it counts as quoted'
    : `reported scores, so it counts as quoted; sources: ${sources.join(', ')}`;
  const gap =
    rated(replies).length < replies.length ? ' Unchecked replies with no score are left out of it.' : '';
  return `Mean confidence: ${mean.toFixed(2)} (averaged by code from ${figures}).${gap}`;
}

export function meanConfidence(replies: readonly Reply[]): number | null {
  const scores = rated(replies).map(({ confidence }) => confidence!);
  return scores.length > 0 ? scores.reduce((sum, score) => sum + score) / scores.length : null;
}

function rated(replies: readonly Reply[]): Reply[] {
  return replies.filter(({ confidence }) => typeof confidence === 'number');
}

function textOf(output: Json): string {
  if (isList(output)) return output.map(textOf).filter(Boolean).join('\n\n');
  return isReply(output) ? output.text : asText(output);
}
