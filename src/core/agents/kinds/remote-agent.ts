import type { RemoteAgent } from '../../contracts/agent.ts';
import type { Source } from '../../contracts/answer.ts';
import type { RemoteMessage, RemotePart, RemoteReply } from '../../contracts/remote.ts';
import { FabricError, type ErrorReport } from '../../errors/fabric-error.ts';
import { performFunction } from '../../runtime/calls.ts';
import type { Outcome } from '../../runtime/effects.ts';
import { askPerson } from '../../runtime/person.ts';
import { valueAt } from '../../values/json.ts';
import { quoteAnswer } from '../answers/compose.ts';
import { outline } from '../answers/outline.ts';
import { byValue } from '../prompts/inputs.ts';
import { agentFailure, type AgentOutcome, type Assignment, type Posting } from './assignment.ts';

type Errand = Assignment<RemoteAgent>;

/** Nothing that another machine says can be computed again here, so all of it is only quoted. */
export async function runRemoteAgent(errand: Errand): Promise<AgentOutcome> {
  const { agent, instruction, place } = errand;
  let replied = await exchange(errand, instruction, { parts: partsOf(errand) });
  while ('value' in replied && replied.value.state === 'input_required') {
    replied = await relayQuestion(errand, replied.value);
  }
  if ('error' in replied) return agentFailure(replied.error);
  if (replied.value.state === 'completed') return outcomeOf(errand, replied.value);
  // The task is over, so another attempt is a new message and not a repeat of this one.
  place.frame.forgetCalls();
  return agentFailure(failureOf(agent, replied.value));
}

/** An exchange is a call of an outside function: recorded, counted as a tool call, and keyed. */
async function exchange(
  { agent, place }: Errand,
  instruction: string,
  message: Omit<RemoteMessage, 'card'>,
): Promise<Outcome<RemoteReply>> {
  const remote = { card: agent.card, ...message };
  const request = { name: agent.name, instruction, inputs: {}, options: {}, remote };
  return (await performFunction(place, request)) as Outcome<RemoteReply>;
}

async function relayQuestion(errand: Errand, { task, text }: RemoteReply): Promise<Outcome<RemoteReply>> {
  const { agent, place } = errand;
  const answered = await askPerson(place, {
    kind: 'question',
    text: `The remote agent "${agent.name}" asks: ${text || 'for more input.'}`,
    details: { agent: agent.name, card: agent.card, task: task!.id },
  });
  if ('error' in answered) return answered;
  const { value } = answered;
  return exchange(errand, typeof value === 'string' ? value : JSON.stringify(value), {
    parts: [],
    task: task!,
  });
}

/** Another agent's answer may show the files' rows, so it is held back with them. */
function partsOf(errand: Errand): RemotePart[] {
  const { agent, inputs, place } = errand;
  return byValue(inputs).flatMap(([value, [name]]) => {
    const part = agent.send_files ? partOf(errand, name!, value) : undefined;
    if (part) return [part];
    const why = agent.send_files
      ? 'it is neither a file, an answer nor a small value'
      : 'its send_files is not true';
    place.frame.warnings.push(`The remote agent "${agent.name}" was not sent "${name}", since ${why}.`);
    return [];
  });
}

function partOf({ place }: Errand, name: string, { handle, from, report }: Posting): RemotePart | undefined {
  if (report) return { text: `${name} said:\n${report.answer.text}` };
  const stored = place.run.request.inputs.find((input) => 'input' in from && input.name === from.input);
  if (stored?.file) return { name, file: stored.file, hash: stored.hash, options: stored.options };
  return 'value' in handle ? { name, data: handle.value } : undefined;
}

function outcomeOf({ agent, place }: Errand, { text, data, files }: RemoteReply): AgentOutcome {
  const { path, warnings } = place.frame;
  const said = `The remote agent "${agent.name}"`;
  if (!text && data.length === 0) {
    const msg = `${said} finished with ${files.length > 0 ? 'only files, which are not read' : 'no answer'}.`;
    return agentFailure(FabricError.of('agent', { type: 'remote_empty', msg }).toJSON());
  }
  if (files.length > 0) warnings.push(`${said} returned files, which are not read: ${files.join(', ')}.`);
  // A2A has no state for a task that did part of its work, so another Heddle says so in its data.
  const isPartial = data.some((part) => valueAt(part, ['run_id']) && valueAt(part, ['status']) === 'partial');
  if (isPartial) warnings.push(`${said} did only part of its work.`);
  const output = { text, data };
  const source: Source = {
    path,
    component: agent.name,
    basis: 'quoted',
    result: output,
    params: {},
    views: {},
    origins: [],
    quotable: ['text'],
  };
  return {
    status: isPartial ? 'partial' : 'ok',
    answer: quoteAnswer(text || data.map(outline).join('\n\n'), path),
    sources: { [agent.name]: source },
    output,
    outputs: {},
    errors: [],
  };
}

function failureOf({ name, timeout_sec: seconds }: RemoteAgent, { state, text }: RemoteReply): ErrorReport {
  const endings: Partial<Record<typeof state, string>> = {
    auth_required: 'wants credentials beyond a bearer token',
    rejected: 'refused the task',
    cancelled: 'had its task cancelled',
    timed_out: `did not finish in ${seconds} s, so its task was cancelled`,
  };
  return FabricError.of('agent', {
    type: `remote_${state}`,
    msg: `The remote agent "${name}" ${endings[state] ?? 'failed'}${text ? `: ${text}` : '.'}`,
    hint: state === 'timed_out' ? 'Raise timeout_sec in its AGENT.md.' : undefined,
  }).toJSON();
}
