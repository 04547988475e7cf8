import { errorFrom } from '../../core/errors/fabric-error.ts';
import { isObject } from '../../core/values/json.ts';
import type { Format } from '../format.ts';
import { structureProblems, structureWarnings, unreadFiles } from './check-structure.ts';
import { checkWorkflow } from './check-workflow.ts';
import { FUNCTIONS } from './functions.ts';
import { lowerChart } from './lower.ts';
import { checkPolicy } from './policy/check.ts';
import { readChart } from './read.ts';

export const orgChart: Format = {
  name: 'org-chart',
  functions: FUNCTIONS,
  recognises: (value) =>
    isObject(value) &&
    !('prompts' in value) &&
    ('structure' in value || (isObject(value.workflow) && 'steps' in value.workflow)),

  check(value, host, options = {}) {
    const { chart, ...shape } = readChart(value);
    if (!chart) return shape;
    const structure = {
      problems: [...structureProblems(chart)],
      warnings: [...structureWarnings(chart, host), ...unreadFiles(chart, host, options)],
    };
    const all = [shape, structure, checkPolicy(chart, options), checkWorkflow(chart)];
    return {
      problems: all.flatMap(({ problems }) => problems),
      warnings: all.flatMap(({ warnings }) => warnings),
    };
  },

  lower(value, host, options) {
    const { chart, problems } = readChart(value);
    if (!chart) throw errorFrom('spec', problems, 'The org-chart is not valid.');
    return lowerChart(chart, host, options);
  },
};
