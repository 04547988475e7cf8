import type { Agent } from '../../core/contracts/agent.ts';
import { pipeline } from './skills.ts';
import { EXAMPLE_CSV, NEEDS_A_MODEL, TSCONFIG, type Template } from './template.ts';

export const pipelineOf = (agent: string): string => `${agent}_steps`;

const PLANNER = `---
kind: planner
description: Answers questions about tables with the smallest sound analysis.
domains: [table, statistics]
fallback: stats_rules
interpret: llm
options: {repair: true}
---
Prefer medians for skewed columns.
`;

const pipelineAgent = (name: string): string => `---
kind: pipeline
description: Describes a table's large amounts, in the same way every time.
pipeline: ${pipelineOf(name)}
options:
  params: {where: amount > 30}
---
`;

const LLM = `---
kind: llm
description: Explains a method or a term in plain words.
options: {check_grounding: true}
---
Explain in a short paragraph, for a reader who knows no statistics.
`;

const supervisor = (child: string): string => `---
kind: supervisor
description: Hands each part of a question to the agent that suits it.
sub_agents: [${child}]
options: {direct: true}
---
Start your answer with the finding.
`;

const functionAgent = (name: string): string => `---
kind: function
description: Repeats its instruction.
function: ${name}_function
---
`;

const functionCode = (name: string): string => `import type { Pack } from 'heddle';

export default {
  functions: {
    // A function may touch the world, so its numbers count as quoted, not computed.
    ${name}_function: ({ instruction }) => ({ heard: instruction }),
  },
} satisfies Pack;
`;

const REMOTE = `---
kind: remote
description: Answers questions on another server. Say here what it knows, since a supervisor reads this.
card: http://localhost:8080/.well-known/agent-card.json
# token_env: REMOTE_TOKEN
timeout_sec: 120
send_files: false
---
`;

/** Written in a pack's or a fabric's folder. `child` is whom a supervisor delegates to. */
export function agent(name: string, kind: Agent['kind'], child: string): Template {
  const [file, example] = [`agents/${name}/AGENT.md`, `agents/${name}/example.csv`];
  const onTable = (text: string): Template => ({
    files: { [file]: text, [example]: EXAMPLE_CSV },
    commands: (at) => [`heddle run ${name} "What is the mean amount by region?" ${at(example)}`],
  });
  switch (kind) {
    case 'planner':
      return onTable(PLANNER);
    case 'pipeline': {
      const steps = Object.entries(pipeline(pipelineOf(name)).files).map(([path, text]) => [
        `skills/${path}`,
        text,
      ]);
      return {
        files: { [file]: pipelineAgent(name), ...Object.fromEntries(steps) },
        commands: (at) => [`heddle run ${name} ${at(`skills/${pipelineOf(name)}/example.csv`)}`],
      };
    }
    case 'supervisor':
      return onTable(supervisor(child));
    case 'llm':
      return {
        files: { [file]: LLM },
        commands: () => [`heddle run ${name} "What is a median?"`],
        notes: [NEEDS_A_MODEL],
      };
    case 'remote':
      return {
        files: { [file]: REMOTE },
        commands: () => [`heddle run ${name} "What can you do?"`],
        notes: ['Set "card" to the address of the agent\'s A2A card first.'],
      };
    case 'function':
      return {
        files: { [file]: functionAgent(name), 'pack.ts': functionCode(name) },
        shared: { 'tsconfig.json': TSCONFIG },
        commands: () => [`heddle run ${name} "Say hello"`],
      };
  }
}
