import { chartSchema } from '../../../../src/formats/org-chart/schema.ts';

/** dev and qa report to lead, who reports to boss. The one step is dev's. */
export function documentOf(dev = {}, structure = {}) {
  const roles = {
    boss: {},
    lead: { reportsTo: 'boss' },
    qa: { reportsTo: 'lead' },
    dev: { reportsTo: 'lead', ...dev },
  };
  const steps = [{ type: 'assign', role: 'dev', task: 'Build it.' }];
  return { name: 'team', structure: { roles, ...structure }, workflow: { steps } };
}

export const chartOf = (dev = {}, structure = {}) => chartSchema.parse(documentOf(dev, structure));
