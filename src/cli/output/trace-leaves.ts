import { briefJson } from '../../audit/trace/brief-json.ts';
import type { Leaf } from '../../audit/trace/nodes.ts';
import type { Injected } from '../../core/contracts/injection.ts';
import type { ModelUsage } from '../../core/contracts/model.ts';
import {
  describeDetail,
  describeError,
  type ErrorDetail,
  type ErrorReport,
} from '../../core/errors/fabric-error.ts';
import { count } from '../../core/grounding/count.ts';
import { formatValue } from '../../core/grounding/formats.ts';
import type { Json } from '../../core/values/json.ts';
import { oneLine } from './measures.ts';
import { describeCost } from './result.ts';
import { printable } from './style.ts';

export const MAX_NOTE_CHARS = 300;

const TRIGGERS: Record<Injected['trigger'], string> = {
  always: 'always',
  rule: 'by a rule',
  tool_return: 'on the return of a tool',
  read_skill: 'through read_skill',
};

/** A node's own lines: what it is, how it went, what it took, and anything more. */
export interface Entry {
  title: string;
  status?: string;
  facts?: (string | false | undefined)[];
  notes?: string[];
}

export function leafEntry(leaf: Leaf): Entry {
  const failure = 'error' in leaf && leaf.error ? { status: 'failed', notes: errorNotes(leaf.error) } : {};
  switch (leaf.kind) {
    case 'input': {
      const facts = [leaf.rows !== undefined && count(leaf.rows, 'row'), leaf.cached && 'cached'];
      return { title: `read ${oneLine(leaf.file ?? leaf.name)}`, facts, ...failure };
    }
    case 'plan': {
      if (leaf.status === 'rejected')
        return { title: 'plan', status: leaf.status, notes: problemNotes(leaf.problems) };
      const { steps, objective } = leaf.plan;
      const notes = objective ? [oneLine(objective, MAX_NOTE_CHARS)] : [];
      return { title: `plan of ${count(steps.length, 'step')}`, status: leaf.status, notes };
    }
    case 'call':
      return callEntry(leaf);
    case 'context':
      return contextEntry(leaf);
    case 'question':
      return { ...questionEntry(leaf), ...failure };
    case 'event':
      return { title: oneLine(leaf.text, MAX_NOTE_CHARS), ...failure };
  }
}

function callEntry(call: Extract<Leaf, { kind: 'call' }>): Entry {
  const { number, purpose, model, status, usage, problems, tool_calls: asked = [] } = call;
  const again = call.sent_again_to;
  const wishes = asked.map((tool) => oneLine(`Calls ${tool.name} with ${tool.arguments}`, MAX_NOTE_CHARS));
  return {
    title: `call ${number}: ${purpose} (${oneLine(model)})`,
    ...(status !== 'unjudged' && { status }),
    facts: describeTokens(usage),
    notes: [
      ...wishes,
      ...(call.tool_errors ?? []).map((text) => `Told: ${oneLine(text, MAX_NOTE_CHARS)}`),
      ...problemNotes(problems),
      ...errorNotes(call.error),
      ...(again ? [again === model ? 'Tried again.' : `Fell back to ${oneLine(again)}.`] : []),
    ],
  };
}

/** An injection is told in full in the round in which it lands, and only named after that. */
function contextEntry({ round, injected }: Extract<Leaf, { kind: 'context' }>): Entry {
  const kept = injected.filter(({ since }) => since !== round).map(({ id }) => id);
  return {
    title: `context of round ${round}`,
    notes: [
      ...injected.filter(({ since }) => since === round).map(describeInjected),
      ...(kept.length > 0 ? [`As before: ${kept.join(', ')}`] : []),
    ].map((note) => oneLine(note, MAX_NOTE_CHARS)),
  };
}

function describeInjected(injected: Injected): string {
  const { id, flavour, trigger, cause, slot, position, characters, cached, tools = [] } = injected;
  const where = [
    position !== undefined &&
      `${count(characters, 'character')} in ${slot === 'messages' ? `message ${position + 1}` : 'the system text'}`,
    cached && 'cacheable',
    tools.length > 0 && `${tools.length === 1 ? 'the tool' : 'the tools'} ${tools.join(', ')}`,
  ];
  const why = `${TRIGGERS[trigger]}${cause ? ` (${cause})` : ''}`;
  return `+ ${flavour} ${id}, ${why}: ${where.filter(Boolean).join(', ') || 'nothing'}`;
}

function questionEntry({ question, status, answer }: Extract<Leaf, { kind: 'question' }>): Entry {
  const { kind, text, details } = question;
  return {
    title: `${kind}: ${oneLine(text, MAX_NOTE_CHARS)}`,
    status,
    notes: [...valueNote('Details', details), ...valueNote('Answer', answer)],
  };
}

export function valueNote(name: string, value: Json | undefined): string[] {
  return value === undefined ? [] : [`${name}: ${oneLine(briefJson(value, MAX_NOTE_CHARS))}`];
}

export function describeTokens(usage: ModelUsage | undefined): string[] {
  if (!usage || usage.input_tokens + usage.output_tokens === 0) return [];
  const { input_tokens, output_tokens, cost_usd, estimated } = usage;
  const tokens = `${estimated ? 'about ' : ''}${count(input_tokens, 'token')} in, ${formatValue(output_tokens)} out`;
  return cost_usd === null ? [tokens] : [tokens, describeCost(cost_usd)];
}

export function problemNotes(problems: readonly ErrorDetail[]): string[] {
  return problems.map((problem) => `- ${oneLine(describeDetail(problem))}`);
}

export function errorNotes(error: ErrorReport | undefined): string[] {
  return error ? printable(describeError(error)).split('\n') : [];
}
