import { FabricError } from '../../core/errors/fabric-error.ts';
import { suggest } from '../../core/errors/suggest.ts';
import { mapValues } from '../../core/values/json.ts';
import type { Block, Exactly, Step } from '../block.ts';
import { branch } from '../branch.ts';
import { loop } from '../loop.ts';
import { sequence } from '../steps.ts';

type Turn = {
  agent: string;
  text: string;
};

type Thread<T> = { task: T; turns: Turn[] };
type Member<T> = Step<{ input: Thread<T> }, string>;
type Router<T, Name> = Step<{ input: Thread<T> }, Name | null | undefined>;

/** `next` is null once the router has ended it, and otherwise the agent that the bound cut off. */
type Handover = { text: string; turns: Turn[]; next: string | null };

/** The first agent speaks. After each turn a router names the next, or nobody (after OpenAI's Swarm, 2024). */
export function swarm<T, Name extends string>(
  agents: Record<Name, Member<Exactly<T>>>,
  router: Router<Exactly<T>, Exactly<Name>>,
  options: { max: number },
): Block<{ input: T }, Handover>;
export function swarm(
  agents: Record<string, Member<unknown>>,
  router: Router<unknown, string>,
  options: { max: number },
): Block<{ input: unknown }, Handover> {
  const names = Object.keys(agents);
  const cases = mapValues(agents, (then, name) => ({
    when: (s: { speaker: string }) => s.speaker === name,
    then,
  }));
  return sequence((steps) =>
    steps
      .step('task', (s) => s.input)
      .step(
        'turns',
        loop(
          (): Handover => ({ text: '', turns: [], next: names[0]! }),
          sequence((turn) =>
            turn
              .step('speaker', (s) => s.input.next!)
              .step('before', (s) => ({ task: s.task, turns: s.previous?.turns ?? [] }))
              .step('speech', branch(cases))
              .step('after', ({ task, before, speaker, speech }) => ({
                task,
                turns: [...before.turns, { agent: speaker, text: speech! }],
              }))
              .step('route', router)
              .step('handover', (s) => ({
                text: s.speech!,
                turns: s.after.turns,
                next: memberOf(names, s.route),
              })),
          ),
          { max: options?.max, until: (s) => s.input.next === null },
        ),
      ),
  );
}

function memberOf(names: readonly string[], name: string | null): string | null {
  if (name === null || names.includes(name)) return name;
  const msg = `The router chose ${JSON.stringify(name)}, which is not in the swarm.`;
  throw FabricError.of('params', { type: 'unknown_agent', msg, hint: suggest(String(name), names) });
}
