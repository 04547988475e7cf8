/** The components whose output table is the next step's input. So is a grouped `aggregate`'s. */
const PASS_ON = new Set(
  'bin derive distinct encode filter impute outliers pivot_longer scale select sort top_n'.split(' '),
);

const SOURCE = '$inputs.data';

/** A step, named after its component unless `rest` has an `id`. */
export const use = (component, params = {}, rest = {}) => ({ id: component, component, params, ...rest });

export const named = (id, step) => ({ ...step, id });
export const from = (data, step) => ({ ...step, inputs: { data } });
export const col = (name) => `col(${JSON.stringify(name)})`;

export const filter = (where) => use('filter', { where });
export const derive = (columns, rest) => use('derive', { columns, ...rest });
export const stats = (measures) => use('aggregate', { measures }, { id: 'stats' });
export const grouped = (by, measures) => use('aggregate', { by: [by], measures }, { id: 'grouped' });
export const rows = () => use('preview', { rows: 1000 }, { id: 'rows' });
export const fill = (method, columns, rest) =>
  use('impute', { method, ...(columns && { columns }), ...rest });

/** `values` gives each name a place in an earlier result, as `step.path`. */
export function calc(id, expression, values) {
  const references = Object.entries(values).map(([name, at]) => [name, `{{${at.replace('.', '.result.')}}}`]);
  return use('calc', { expression, values: Object.fromEntries(references) }, { id });
}

export const verdict = (test, yes, no, values) => calc('verdict', `${test} ? "${yes}" : "${no}"`, values);

function linked(steps) {
  let data = SOURCE;
  return steps.map((step) => {
    if (step.component === 'calc') return step;
    const bound = { inputs: { data }, ...step };
    if (PASS_ON.has(step.component) || (step.component === 'aggregate' && step.params.by))
      data = `${step.id}.data`;
    return bound;
  });
}

/**
 * A question's plan, and where each field of its answer is: `step.path`, or `[step.path, decimals]`.
 * A `*` in a path takes every item of a list.
 */
export const question = (id, steps, fields) => ({
  id,
  plan: { objective: `DABench question ${id}`, steps: linked(steps) },
  fields,
});

/** A question whose fields are measures of one table, after the steps in `before`. */
export function measured(id, measures, before = [], decimals = 2) {
  const fields = Object.keys(measures).map((name) => [name, [`stats.values.${name}`, decimals]]);
  return question(id, [...before, stats(measures)], Object.fromEntries(fields));
}
