import type { Fabric, Model, RunOptions, RunResult } from 'heddle';
import type { Memory, Workflow } from 'heddle/builder';
import { scriptedReply, type Script } from 'heddle/testing';

export interface Stage {
  fabric: Fabric;
  memory: Memory;
  model: Model;
  write: (text: string) => void;
}

/** An example's runs, and the scripted replies that stand in for a model. */
export interface Demo {
  replies: Script;
  play(stage: Stage): Promise<RunResult[]>;
}

/** Runs a workflow once for each set of options, in order. */
export function runs<Payload>(
  flow: Workflow<Payload, unknown>,
  ...turns: (RunOptions & { payload: NoInfer<Payload> })[]
): Demo['play'] {
  return async ({ fabric, model }) => {
    const results: RunResult[] = [];
    for (const options of turns) results.push(await fabric.run(flow, { ...options, model }));
    return results;
  };
}

export const call = (name: string, args: object) =>
  scriptedReply({ tool_calls: [{ name, arguments: args }] });

/** Parallel calls come in any order, so each gets the reply of the first cue that its messages hold. */
export function byCue(...cues: [cue: string, reply: string | object][]): Script {
  return ({ messages }) => {
    const found = cues.find(([cue]) => messages.some(({ content }) => content.includes(cue)));
    if (!found) throw new Error(`No scripted reply fits: ${messages.at(-1)?.content}`);
    return found[1];
  };
}
