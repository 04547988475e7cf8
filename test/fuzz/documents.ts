import { packOf } from '../support/pack-prompts.ts';

export const PACK = packOf(
  {
    sort: {
      system_template: 'Sort for {{team}}. {{fragments.tone}}',
      variables: [
        { name: 'team', type: 'string', required: false, default: 'us', validation: { pattern: '^[a-z]+$' } },
      ],
      validators: [{ type: 'max_length', enabled: true, params: { max_characters: 200 } }],
    },
    help: { tools: ['find'], tool_policy: { max_rounds: 3 } },
  },
  {
    fragments: { tone: 'Be brief, {{team}}.' },
    tools: {
      find: {
        name: 'find',
        description: 'Finds.',
        parameters: { type: 'object', properties: { q: { type: 'string' } } },
      },
    },
    workflow: {
      version: 1,
      entry: 'talk',
      states: {
        talk: { prompt_task: 'help', on_event: { Done: 'work' }, max_visits: 2 },
        work: { orchestration: 'composition', composition: 'main', terminal: true },
      },
    },
    compositions: {
      main: {
        version: 1,
        steps: [
          { id: 'kind', kind: 'prompt', prompt_task: 'sort', input: '${input}' },
          {
            id: 'route',
            kind: 'branch',
            predicate: {
              all_of: [
                { path: '${kind.output.size}', op: 'greater_than', value: 2 },
                {
                  not: {
                    any_of: [
                      { path: '${kind.output.tag}', op: 'in', value: ['a', 1] },
                      { path: '${input.x}', exists: true },
                    ],
                  },
                },
              ],
            },
            then: 'both',
            else: 'last',
          },
          {
            id: 'both',
            kind: 'parallel',
            branches: [
              { id: 'one', kind: 'tool', tool: 'find', args: { q: 'Of ${kind.output.tag}' } },
              { id: 'two', kind: 'agent', prompt_task: 'help', termination: { max_steps: 2 } },
            ],
            reduce: { strategy: 'barrier', into: 'found' },
          },
          { id: 'last', kind: 'prompt', prompt_task: 'sort', modifiers: { retry: { max_attempts: 2 } } },
        ],
      },
    },
  },
);

export const CHART = {
  name: 'team',
  structure: {
    roles: {
      lead: { singleton: true },
      qa: { reportsTo: 'lead', expertise: ['tests'] },
      dev: {
        reportsTo: 'lead',
        minInstances: 2,
        confidence: { accept: 0.8, retryBelow: 0.6, escalateBelow: 0.3 },
        verify: [
          { type: 'agent', role: 'qa', rubric: 'Is it right?' },
          { type: 'history', minRuns: 2 },
        ],
      },
    },
    routing: [{ from: 'dev', to: 'qa', topics: ['tests'] }],
    escalation: {
      defaultBehavior: 'route_to_reports_to',
      topicRoutes: { money: 'lead' },
      maxDepth: 2,
      onMaxDepth: 'fail',
    },
  },
  workflow: {
    input: { goal: { type: 'string', default: 'a shed' } },
    steps: [
      {
        type: 'parallel',
        steps: [
          { type: 'assign', role: 'dev', task: 'Build ${input.goal}.' },
          { type: 'select', role: 'qa' },
        ],
      },
      { type: 'aggregate', method: 'merge' },
      {
        type: 'condition',
        check: 'step_1_result.confidence < 0.5 && !input.goal',
        then: { type: 'review', reviewer: 'qa', subject: '${step_1_result}' },
        else: { type: 'approve', approver: 'lead' },
      },
    ],
    output: 'step_2_result',
  },
};
