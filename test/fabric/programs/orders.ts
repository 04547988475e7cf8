import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Doubles the payload, asks for a tip, and charges the sum once a person approves. */
export function orders({ double = ({ payload }) => payload * 2, charged = [], tip = 'How much tip?' } = {}) {
  const nodes = [
    { kind: 'value', id: 'twice', value: { call: 'double' } },
    { kind: 'ask', id: 'tip', question: { value: tip }, schema: { type: 'number' } },
    { kind: 'tool', id: 'pay', tool: 'charge', args: { call: 'sum' }, approval: true },
  ];
  return program('orders', nodes, {
    functions: { double, sum: ({ twice, tip }) => twice + tip },
    tools: { charge: (amount) => ({ receipts: charged.push(amount), amount }) },
  });
}

export function program(name, nodes, code = {}, kind = 'sequence') {
  return { name, tree: { version: 1, root: { kind, id: 'root', nodes } }, functions: {}, tools: {}, ...code };
}

/** The source of a module's workflow that asks once, and adds `amount` to the answer. */
export const adding = (amount, name = 'adding') => `{
  name: '${name}', module: import.meta.url, tools: {},
  tree: { version: 1, root: { kind: 'sequence', id: 'root', nodes: [
    { kind: 'value', id: 'base', value: { call: 'base' } },
    { kind: 'ask', id: 'more', question: { value: 'How many more?' } },
    { kind: 'value', id: 'sum', value: { call: 'sum' } },
  ] } },
  functions: { base: () => ${amount}, sum: ({ base, more }) => base + more },
}`;

export const journalOf = (cwd, { run_id: id }) =>
  readFileSync(join(cwd, '.heddle/runs', id, 'journal.jsonl'), 'utf8');

/** The type of the first problem with which a call rejects. */
export const refusal = (promise) =>
  promise.then(
    () => 'no refusal',
    (error) => error.details?.[0].type ?? error,
  );
