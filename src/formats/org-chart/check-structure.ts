import type { ErrorDetail } from '../../core/errors/fabric-error.ts';
import { suggest } from '../../core/errors/suggest.ts';
import { own, valueAt, type Json, type Key } from '../../core/values/json.ts';
import { listSome } from '../../core/values/list-some.ts';
import type { FormatHost, FormatOptions } from '../format.ts';
import type { Chart } from './schema.ts';
import { agentsFor } from './staffing.ts';
import { roleIn, stepsOf } from './steps.ts';

const ROLES = ['structure', 'roles'];
const MAX_LISTED = 8;
const UNUSED_OF_ROLE = [
  ['agentConfig'],
  ['metadata'],
  ...['approvalPreset', 'workspace', 'env', 'policy', 'metadata'].map((key) => ['threadConfig', key]),
];

export function* structureProblems(chart: Chart): Iterable<ErrorDetail> {
  const { roles } = chart.structure;
  for (const [loc, name] of namedRoles(chart)) {
    if (own(roles, name)) continue;
    const hint = suggest(name, Object.keys(roles));
    yield { loc, type: 'unknown_role', msg: `There is no role "${name}".`, hint };
  }
  for (const [id, { singleton, minInstances, maxInstances = minInstances }] of Object.entries(roles)) {
    if (singleton || maxInstances >= minInstances) continue;
    const msg = `maxInstances (${maxInstances}) is below minInstances (${minInstances}).`;
    yield { loc: [...ROLES, id, 'maxInstances'], type: 'value_error', msg };
  }
  yield* cycles(chart);
}

function* namedRoles(chart: Chart): Iterable<[Key[], string]> {
  for (const [id, { reportsTo }] of Object.entries(chart.structure.roles))
    if (reportsTo !== undefined) yield [[...ROLES, id, 'reportsTo'], reportsTo];
  for (const { step, loc } of stepsOf(chart)) {
    const named = roleIn(step);
    if (named) yield [[...loc, named[0]], named[1]];
  }
}

function* cycles({ structure: { roles } }: Chart): Iterable<ErrorDetail> {
  const seen = new Set<string>();
  for (const start of Object.keys(roles)) {
    const chain: string[] = [];
    let id: string | undefined = start;
    for (; id !== undefined && !seen.has(id); id = own(roles, id)?.reportsTo) {
      seen.add(id);
      chain.push(id);
    }
    if (id === undefined || !chain.includes(id)) continue;
    yield {
      loc: [...ROLES, id, 'reportsTo'],
      type: 'cycle',
      msg: `The roles report to each other in a cycle: ${[...chain.slice(chain.indexOf(id)), id].join(' → ')}.`,
      hint: 'The role at the top has no reportsTo.',
    };
  }
}

export function* structureWarnings(chart: Chart, host: FormatHost): Iterable<ErrorDetail> {
  for (const [key, { id = key, singleton, minInstances }] of Object.entries(chart.structure.roles)) {
    if (id !== key)
      yield {
        loc: [...ROLES, key, 'id'],
        type: 'value_error',
        msg: `Steps know this role as "${key}", not "${id}".`,
      };
    if (singleton && minInstances > 1)
      yield {
        loc: [...ROLES, key, 'minInstances'],
        type: 'value_error',
        msg: 'A singleton has one instance.',
      };
  }
  // One warning for them all, since a chart repeats them for every role.
  const unused = [...unusedKeys(chart, host)];
  if (unused.length === 0) return;
  const keys = [...new Set(unused.map((loc) => (loc[0] === ROLES[0] ? loc.slice(3) : loc).join('.')))];
  yield { loc: unused[0]!, type: 'unused_key', msg: `Heddle does not act on ${listSome(keys, MAX_LISTED)}.` };
}

/** A model never reads a file: only an agent's components do. */
export function* unreadFiles(
  chart: Chart,
  host: FormatHost,
  { inputs = [] }: FormatOptions,
): Iterable<ErrorDetail> {
  const hasAgent = Object.keys(chart.structure.roles).some(
    (role) => agentsFor({ chart, host }, role).length > 0,
  );
  if (inputs.length === 0 || hasAgent) return;
  const msg = "No role is filled by one of the fabric's agents, so the input files are not read.";
  yield { loc: ROLES, type: 'unused_input', msg, hint: 'Give a role `capabilities: [analyst]`.' };
}

function* unusedKeys(chart: Chart, { spec }: FormatHost): Iterable<Key[]> {
  const has = (loc: Key[]): boolean => valueAt(chart as Json, loc) !== undefined;
  yield* [['workspace'], ['metadata', 'workspace']].filter(has);
  for (const [id, { agentType }] of Object.entries(chart.structure.roles)) {
    if (agentType?.every((type) => !own(spec.agents, type))) yield [...ROLES, id, 'agentType'];
    yield* UNUSED_OF_ROLE.map((keys) => [...ROLES, id, ...keys]).filter(has);
  }
}
